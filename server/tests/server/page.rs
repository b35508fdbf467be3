//! The page, in a real browser.

use serde_json::json;

use crate::browser::Browser;
use crate::site::{SUM, Site};

const MARKUP: &str = "<img src=x onerror='document.title=1'><b>bold</b>";

/// Presses Run, and gives the text of the result.
fn run(browser: &mut Browser, source: &str) -> String {
    browser.fill("source", source);
    browser.evaluate("document.getElementById('run').click()");
    browser.wait_until("!document.getElementById('run').disabled");
    assert_eq!(browser.evaluate("document.querySelectorAll('img, b, i').length"), 0);
    assert_eq!(browser.evaluate("document.documentElement.scrollWidth"), 390);
    browser.evaluate("document.getElementById('outcome').innerText").as_str().unwrap().to_owned()
}

#[test]
fn the_page_judges_shows_text_as_text_fits_a_phone_and_fetches_only_from_its_server() {
    let site = Site::new().with_sums();
    let Some(mut browser) = Browser::open(&site) else { return };
    site.write("token", "the-token");
    let server = site.start("--token-file token");
    let phone = json!({"width": 390, "height": 800, "deviceScaleFactor": 1, "mobile": true});
    browser.call("Emulation.setDeviceMetricsOverride", phone);
    browser.call("Page.navigate", json!({ "url": server.url }));
    browser.wait_until("!document.getElementById('unlock').hidden");
    browser.fill("token", "the-token");
    browser.evaluate("document.querySelector('#unlock button').click()");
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

    browser.fill("problem", "sum");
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
