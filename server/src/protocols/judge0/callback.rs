//! Sends a finished submission to its `callback_url`, if `--allow-callback` names the host.

use std::str::FromStr;
use std::sync::Arc;
use std::time::Duration;

use anyhow::{Context, ensure};
use tokio::sync::Semaphore;
use url::Url;

use super::PROTOCOL;
use super::view::View;
use crate::App;
use crate::store::Callback;

pub const MAX_TRIES: i64 = 3;
pub const TIMEOUT: Duration = Duration::from_secs(5);
/// From the start of one try to the next.
const PAUSE: Duration = Duration::from_secs(8);
const AT_ONCE: usize = 16;
const MAX_URL_BYTES: usize = 2048;

#[derive(Clone, Debug)]
pub struct AllowedHost {
    host: url::Host,
    /// `None` allows any.
    port: Option<u16>,
}

impl FromStr for AllowedHost {
    type Err = &'static str;
    fn from_str(text: &str) -> Result<Self, Self::Err> {
        let wrong = "write it like example.org or example.org:8443, with no scheme, path or `*`";
        let (host, port) = match text.rsplit_once(':').filter(|_| !text.ends_with(']')) {
            Some((host, port)) => (host, Some(port.parse().map_err(|_| wrong)?)),
            None => (text, None),
        };
        let host =
            url::Host::parse(host).ok().filter(|_| !host.contains(['*', ','])).ok_or(wrong)?;
        Ok(Self { host, port })
    }
}

/// The URL in the form in which it was checked, which is the one to call.
pub fn allowed_url(url: &str, hosts: &[AllowedHost]) -> Result<Url, String> {
    let is_plain = url.len() <= MAX_URL_BYTES && !url.contains(char::is_control);
    let url = (Url::parse(url).ok())
        .filter(|url| is_plain && matches!(url.scheme(), "http" | "https"))
        .ok_or(format!("must be an http or https URL of up to {MAX_URL_BYTES} bytes"))?;
    let (host, port) = (url.host().map(|host| host.to_owned()), url.port_or_known_default());
    let is_named = |allowed: &AllowedHost| {
        host.as_ref() == Some(&allowed.host) && (allowed.port.is_none() || allowed.port == port)
    };
    match hosts.iter().any(is_named) {
        true => Ok(url),
        false => Err("names a host that the server's --allow-callback does not".into()),
    }
}

/// Sends those that are due, for as long as it is polled.
pub async fn send_callbacks(app: &Arc<App>) {
    if app.callback_hosts.is_empty() {
        return;
    }
    #[allow(deprecated, reason = "sqlx uses ring too, and the other provider is a large C build")]
    let _ = rustls::crypto::ring::default_provider().install_default();
    // A redirect or a proxy would lead to a host that is not allowed.
    let config = ureq::Agent::config_builder().max_redirects(0).proxy(None);
    let agent: ureq::Agent = config.timeout_global(Some(TIMEOUT)).build().into();
    let slots = Arc::new(Semaphore::new(AT_ONCE));
    while let Ok(slot) = slots.clone().acquire_owned().await {
        let mut listener = app.store.wakeups.listen_for_done();
        let Ok(Some(callback)) = app.store.take_callback(PAUSE).await else {
            listener.wait(|_| true).await;
            continue;
        };
        let (app, agent) = (app.clone(), agent.clone());
        tokio::spawn(async move {
            let Callback { token, tries, .. } = &callback;
            let sent = send(&app, agent, &callback).await;
            if let Err(cause) = &sent {
                log!("callback of {token} failed, on try {tries} of {MAX_TRIES}: {cause:#}");
            }
            if sent.is_ok() || *tries >= MAX_TRIES {
                // If this fails, it is sent once more.
                _ = app.store.clear_callback(token).await;
            }
            drop(slot);
        });
    }
}

async fn send(app: &App, agent: ureq::Agent, callback: &Callback) -> anyhow::Result<()> {
    // The hosts may have changed since it was stored.
    let url = allowed_url(&callback.url, &app.callback_hosts).map_err(anyhow::Error::msg)?;
    let progress = app.store.progress(PROTOCOL.name, callback.token.parse()?).await?;
    let view = View::new("", true).expect("the default fields");
    let shown = view.one(app, progress.context("it has been deleted")?).await;
    let body = shown.map_err(|failure| failure.error)?;
    let put = move || agent.put(url.as_str()).content_type("application/json").send(body.as_ref());
    let status = tokio::task::spawn_blocking(put).await??.status();
    ensure!(status.is_success(), "the answer was {status}, and a redirect is not followed");
    Ok(())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_url_is_allowed_by_its_real_host_and_port() {
        let hosts = ["Site.test", "other.test:443", "[::1]"].map(|host| host.parse().unwrap());
        for (url, is_allowed) in [
            ("http://site.test:8080/done?x=1", true),
            ("https://user:word@SITE.test/", true),
            ("https://other.test/", true),
            ("http://[::1]:9/", true),
            ("http://other.test/", false),
            ("http://site.test.foreign.test/", false),
            ("http://site.test@foreign.test/", false),
            ("http://foreign.test\\@site.test/", false),
            ("http://foreign.test/#site.test", false),
            ("ftp://site.test/", false),
            ("http://site.test/\0", false),
            ("site.test", false),
        ] {
            assert_eq!(allowed_url(url, &hosts).is_ok(), is_allowed, "{url}");
        }
        for host in ["http://site.test", "site.test/path", "*.test", "a.test,b.test", ""] {
            assert!(host.parse::<AllowedHost>().is_err(), "{host}");
        }
    }
}
