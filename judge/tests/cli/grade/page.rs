//! `grade --html`, in a real browser.

use super::{MAX_C, with_two_problems};
use crate::class::{THREE_C, unsigned_sum};
use crate::reports::html::in_browser;
use crate::test_dir::{SUM_C, has};

#[test]
fn the_gradebook_leads_to_each_failure_and_shows_which_cases_fail_most() {
    if !has("chromium") {
        return;
    }
    let dir = with_two_problems();
    dir.write("class/Ana/sum.c", SUM_C).write("class/Ana/max.c", MAX_C);
    dir.write("class/Bo <img>/sum.c", THREE_C).write("class/Zoë/sum.c", unsigned_sum());
    dir.write("class/Zoë/max.c", "#error mine").write("class/Zoë/a.pdf", "");
    dir.judge("grade class --html report.html").exits(0);
    let page = in_browser(
        &dir,
        "const page = { rows: shown('.grid tr').map((row) => row.split(/\\s+/).join(' ').trim()) };
        page.worst = shown('.failed .bars').map((row) => row.split(/\\s+/).join(' '));
        page.fits = document.documentElement.scrollWidth <= innerWidth;
        all('td.CE')[0].click();
        page.compiler = shown('dialog[open] pre')[0].includes('#error mine');
        dialog.close();
        all('td.WA')[0].click();
        all('dialog .first button')[0].click();
        page.failure = [...shown('dialog[open] h2'), ...shown('dialog[open] .panes pre')];
        dialog.close();
        all('.failed button')[0].click();
        page.failing = shown('dialog[open] .link');
        all('dialog .link')[1].click();
        page.output = shown('dialog[open] .panes pre')[2];
        dialog.close();
        all('#search')[0].value = 'zoe ';
        all('#search')[0].dispatchEvent(new Event('input', { bubbles: true }));
        return { ...page, found: shown('tbody tr:not([hidden]) .name'), images: all('img').length };",
    );
    let expected = serde_json::json!({
        "rows": [
            "Person sum max×3 Total Notes",
            "Ana 100 100 100",
            "Bo <img> WA 33.33 – 8.33",
            "Zoë WA 66.67 CE 0 16.67 Zoë/a.pdf: not a source in a known language",
        ],
        "worst": ["2 2 of 3", "10 1 of 3"],
        "fits": true,
        "compiler": true,
        "failure": ["WA Bo <img>: sum on case 2", "5 -7", "-2", "3"],
        "failing": ["WA Bo <img>: sum", "WA Zoë: sum"],
        "output": "0",
        "found": ["Zoë"],
        "images": 0,
    });
    assert_eq!(page, expected);

    dir.write("class/O’Neil/max.c", "#error").judge("grade class --html report.html").exits(0);
    let page = in_browser(
        &dir,
        "all('#search')[0].value = `o'n`;
        all('#search')[0].dispatchEvent(new Event('input', { bubbles: true }));
        const entries = history.length;
        all('.failed button')[0].click();
        all('dialog .link')[0].click();
        const facts = shown('dialog[open] .folder');
        const added = history.length - entries;
        dispatchEvent(new PopStateEvent('popstate'));
        return [shown('tbody tr:not([hidden]) .name'), shown('section > p'), facts, added, dialog.open];",
    );
    let facts = ["Case number 2 in the feedback. Graded: Bo <img>/sum.c", "Input: cases/2.in"];
    assert_eq!(
        page,
        serde_json::json!([["O’Neil"], ["3 ran", "1 ran, 2 did not compile"], facts, 1, false])
    );
}
