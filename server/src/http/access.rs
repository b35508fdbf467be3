//! Who may send requests: whoever has a token or, where there is none, programs on this machine.

use std::net::{IpAddr, SocketAddr};
use std::path::Path;
use std::str::FromStr;
use std::sync::Arc;

use anyhow::{Context, bail};
use axum::extract::{Request, State};
use axum::http::uri::Authority;
use axum::http::{HeaderMap, StatusCode};
use axum::middleware::Next;
use axum::response::Response;
use subtle::ConstantTimeEq;
use url::{Url, form_urlencoded};

use super::Failure;

pub struct Access {
    /// With none, only programs on this machine and the pages of `origins` may send requests.
    tokens: Vec<String>,
    origins: Vec<AllowedOrigin>,
}

/// A site as a browser names it, or `*`.
#[derive(Clone, PartialEq)]
pub struct AllowedOrigin(String);

impl FromStr for AllowedOrigin {
    type Err = &'static str;
    fn from_str(text: &str) -> Result<Self, Self::Err> {
        let is_site = |url: &Url| {
            matches!(url.scheme(), "http" | "https")
                && url.path() == "/"
                && !text.contains(['*', ','])
        };
        match Url::parse(text).ok().filter(is_site) {
            Some(url) => Ok(Self(url.origin().ascii_serialization())),
            None if text == "*" => Ok(Self(text.into())),
            None => Err("write it like https://example.org or http://localhost:8000, with no path"),
        }
    }
}

impl Access {
    pub fn new(
        token_file: Option<&Path>,
        address: Option<SocketAddr>,
        origins: Vec<AllowedOrigin>,
    ) -> anyhow::Result<Self> {
        let Some(path) = token_file else {
            match address.filter(|address| !address.ip().is_loopback()) {
                Some(address) => bail!(
                    "anyone who reaches {address} could run programs here, so it needs \
                     --token-file; `openssl rand -hex 32 > token` makes one"
                ),
                None if origins.iter().any(|origin| origin.0 == "*") => {
                    bail!(
                        "any page could run programs here, so --allow-origin '*' needs --token-file"
                    )
                }
                None => return Ok(Self { tokens: Vec::new(), origins }),
            }
        };
        let text = std::fs::read_to_string(path)
            .with_context(|| format!("cannot read the token file {}", path.display()))?;
        let lines = text.trim_start_matches('\u{feff}').split(['\r', '\n']).map(str::trim);
        let tokens: Vec<String> = lines.filter(|line| !line.is_empty()).map(Into::into).collect();
        if tokens.is_empty() || !tokens.concat().bytes().all(|byte| byte.is_ascii_graphic()) {
            bail!("{} must hold a token on each line, in ASCII with no spaces", path.display());
        }
        Ok(Self { tokens, origins })
    }

    pub fn allows(&self, origin: &str) -> bool {
        self.origins.iter().any(|allowed| allowed.0 == "*" || allowed.0 == origin)
    }

    fn check(&self, request: &Request, is_public: bool) -> Result<(), Failure> {
        match &self.tokens[..] {
            [] => check_local(request.headers(), |origin| self.allows(origin)).map_err(|header| {
                let flag = if header == "Origin" { " or --allow-origin" } else { "" };
                let why =
                    format!("without --token-file{flag}, this server refuses a foreign {header}");
                Failure::usage(StatusCode::FORBIDDEN, why)
            }),
            _ if is_public => Ok(()),
            tokens => check_token(tokens, request)
                .map_err(|why| Failure::usage(StatusCode::UNAUTHORIZED, why)),
        }
    }
}

pub async fn guard(
    State((access, is_public)): State<(Arc<Access>, bool)>,
    request: Request,
    next: Next,
) -> Result<Response, Failure> {
    access.check(&request, is_public)?;
    Ok(next.run(request).await)
}

fn text<'a>(headers: &'a HeaderMap, name: &str) -> Option<&'a str> {
    headers.get(name).map(|value| value.to_str().unwrap_or(""))
}

fn check_token(tokens: &[String], request: &Request) -> Result<(), &'static str> {
    let (headers, query) = (request.headers(), request.uri().query().unwrap_or(""));
    // Judge0 takes it there too.
    let in_query =
        form_urlencoded::parse(query.as_bytes()).find(|(name, _)| name == "X-Auth-Token");
    let in_query = in_query.as_ref().map(|(_, token)| &**token);
    let bearer = text(headers, "authorization")
        .and_then(|value| value.split_once(' '))
        .filter(|(scheme, _)| scheme.eq_ignore_ascii_case("bearer"))
        .map(|(_, token)| token.trim());
    let given: Vec<&str> =
        [bearer, text(headers, "x-auth-token"), in_query].into_iter().flatten().collect();
    let is_known =
        |given: &&str| tokens.iter().any(|token| token.as_bytes().ct_eq(given.as_bytes()).into());
    match given.iter().any(is_known) {
        true => Ok(()),
        false if given.is_empty() => {
            Err("this server needs a token, as `Authorization: Bearer TOKEN` or `X-Auth-Token`")
        }
        false => Err("the token is wrong"),
    }
}

/// A page from anywhere can make a browser send requests to loopback. They then have the page's
/// `Origin` or, if its name was made to resolve to loopback, that name as `Host`.
fn check_local(headers: &HeaderMap, is_allowed: impl Fn(&str) -> bool) -> Result<(), &'static str> {
    let host = text(headers, "host").unwrap_or("");
    let authority: Authority = host.parse().map_err(|_| "Host")?;
    let name = authority.host().trim_matches(['[', ']']);
    let is_local = name.eq_ignore_ascii_case("localhost")
        || name.parse().is_ok_and(|address: IpAddr| address.is_loopback());
    match text(headers, "origin") {
        _ if !is_local => Err("Host"),
        Some(origin) if origin.strip_prefix("http://") != Some(host) && !is_allowed(origin) => {
            Err("Origin")
        }
        _ => Ok(()),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_loopback_and_its_own_pages_are_local() {
        for (host, origin, expected) in [
            ("localhost:2358", None, Ok(())),
            ("LOCALHOST", None, Ok(())),
            ("127.0.0.1:2358", Some("http://127.0.0.1:2358"), Ok(())),
            ("[::1]:2358", Some("http://[::1]:2358"), Ok(())),
            ("", None, Err("Host")),
            ("localhost.example.test", None, Err("Host")),
            (
                "127.0.0.1.example.test:2358",
                Some("http://127.0.0.1.example.test:2358"),
                Err("Host"),
            ),
            ("localhost:2358", Some("http://localhost:8000"), Err("Origin")),
            ("localhost:2358", Some("null"), Err("Origin")),
        ] {
            let mut headers = HeaderMap::new();
            headers.insert("host", host.parse().unwrap());
            origin.map(|origin| headers.insert("origin", origin.parse().unwrap()));
            assert_eq!(check_local(&headers, |_| false), expected, "{host} {origin:?}");
        }
    }

    #[test]
    fn an_address_beyond_loopback_needs_a_token() {
        for (address, is_allowed) in
            [("127.0.0.1:1", true), ("[::1]:1", true), ("0.0.0.0:1", false), ("[::]:1", false)]
        {
            let access = Access::new(None, Some(address.parse().unwrap()), Vec::new());
            assert_eq!(access.is_ok(), is_allowed, "{address}");
        }
    }
}
