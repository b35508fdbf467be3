//! The page, in a real browser.

use serde_json::json;

use crate::browser::Browser;
use crate::site::{SUM, Site, eventually};

const MARKUP: &str = "<img src=x onerror='document.title=1'><b>bold</b>";

/// Presses Run, and gives the text of the result.
fn run(browser: &mut Browser, source: &str) -> String {
    browser.fill("source", source);
    browser.evaluate("document.getElementById('run').click()");
    result(browser)
}

fn result(browser: &mut Browser) -> String {
    browser.wait_until("!document.getElementById('run').disabled");
    assert_eq!(browser.evaluate("document.querySelectorAll('img, b, i').length"), 0);
    assert_eq!(browser.evaluate("document.documentElement.scrollWidth"), 390);
    browser.evaluate("document.getElementById('outcome').innerText").as_str().unwrap().to_owned()
}

fn open_on_a_phone(browser: &mut Browser, url: &str) {
    let phone = json!({"width": 390, "height": 800, "deviceScaleFactor": 1, "mobile": true});
    browser.call("Emulation.setDeviceMetricsOverride", phone);
    browser.call("Page.navigate", json!({ "url": url }));
}

fn reload(browser: &mut Browser) {
    browser.evaluate("window.isOld = true; location.reload()");
    browser.wait_until("!window.isOld && document.readyState == 'complete'");
}

#[test]
fn a_run_outlasts_a_reload_and_a_restart_of_the_server_and_can_be_cancelled() {
    let site = Site::new();
    let Some(mut browser) = Browser::open(&site) else { return };
    // The worker is stopped meanwhile, so that the run is surely unfinished.
    let (server, worker) = (site.start("--workers 0"), site.start("worker"));
    let url = server.url.clone();
    open_on_a_phone(&mut browser, &url);
    browser.wait_until("language.length > 0");
    worker.terminate();
    for (id, value) in [("language", "c"), ("input", "20 22"), ("expected", "42"), ("source", SUM)]
    {
        browser.fill(id, value);
    }
    browser.evaluate("document.getElementById('run').click()");
    browser.wait_until("!document.getElementById('cancel').hidden");
    browser.evaluate("document.getElementById('cancel').click()");
    assert_eq!(result(&mut browser), "The run was cancelled.");

    browser.evaluate("document.getElementById('run').click()");
    browser.wait_until("!document.getElementById('cancel').hidden");
    reload(&mut browser);
    browser.wait_until("summary.innerText == 'Judging…'");
    server.terminate();
    browser.wait_until("summary.innerText.includes('Trying again')");
    let address = url.trim_start_matches("http://");
    // Another test's client may have been given the port for a moment.
    eventually("the port is free", || std::net::TcpListener::bind(address).ok().map(drop));
    let _server = site.spawn(site.command(&format!("--listen {address}")));
    let shown = result(&mut browser);
    assert!(shown.contains("Accepted") && shown.contains("42"), "{shown}");
}

#[test]
fn the_page_judges_shows_text_as_text_fits_a_phone_and_fetches_only_from_its_server() {
    let site = Site::new().with_sums();
    let Some(mut browser) = Browser::open(&site) else { return };
    site.write("token", "the-token");
    site.write("solutions/sum/README.md", format!("Add **two** numbers. {MARKUP}"));
    let manifest = std::fs::read_to_string(site.path("problems.toml")).unwrap();
    site.write("problems.toml", manifest + "[languages.c]\nextra_time = '1s'");
    let server = site.start("--token-file token");
    open_on_a_phone(&mut browser, &server.url);
    browser.wait_until("!document.getElementById('unlock').hidden");
    browser.fill("source", "a\nb");
    reload(&mut browser);
    browser.wait_until("!document.getElementById('unlock').hidden");
    browser.evaluate("source.focus(); source.select(); source.dispatchEvent(new KeyboardEvent('keydown', {key: 'Tab'}))");
    assert_eq!(browser.evaluate("source.value"), "    a\n    b");
    for token in ["the’token", "“the-token”"] {
        browser.fill("token", token);
        browser.evaluate("document.querySelector('#unlock button').click()");
    }
    browser.wait_until("document.getElementById('problem').length == 2");
    browser.fill("language", "c");

    let long = "w".repeat(300);
    let noisy = format!(
        "#include <stdio.h>\nint main() {{ puts(\"{MARKUP}{long}\"); fputs(\"{MARKUP}\", stderr); }}"
    );
    let shown = run(&mut browser, &noisy);
    assert!(shown.contains("Ran to the end") && shown.matches(MARKUP).count() == 2, "{shown}");
    let shown = run(&mut browser, &format!("#error {MARKUP}"));
    assert!(shown.contains("Compile error") && shown.contains(MARKUP), "{shown}");
    browser.fill("input", "20 22");
    browser.fill("expected", "43");
    let shown = run(&mut browser, SUM);
    assert!(shown.contains("Wrong answer") && shown.contains("42"), "{shown}");
    let shown = run(
        &mut browser,
        "#include <stdio.h>\nint main() { for (int n = 1e6; n--;) puts(\"a\"); }",
    );
    assert!(shown.len() < 30_000 && shown.contains("1,980,000 more characters"), "{shown:.300}");
    assert_eq!(
        browser.evaluate(
            "document.querySelector('#cases pre').getBoundingClientRect().top < innerHeight"
        ),
        true
    );

    browser.fill("problem", "sum");
    assert_eq!(result(&mut browser), "The result will be here.");
    browser.wait_until("!about.hidden");
    let about = browser.evaluate("about.innerText").as_str().unwrap().to_owned();
    assert!(["in c, 3 s", MARKUP, "20 22"].iter().all(|part| about.contains(part)), "{about}");
    assert_eq!(browser.evaluate("document.querySelector('#statement strong').innerText"), "two");
    let shown = run(&mut browser, SUM);
    assert!(shown.contains("2 of 2 cases accepted, score 100"), "{shown}");
    let shown = run(&mut browser, &noisy);
    assert!(
        shown.contains("20 22") && shown.contains("#2") && !shown.contains("secret/1"),
        "{shown}"
    );

    let origins = "[...new Set(performance.getEntriesByType('resource').map(one => new URL(one.name).origin))]";
    assert_eq!(browser.evaluate(origins), json!([server.url]));
}
