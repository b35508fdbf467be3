//! `--html`, in a real browser.

use serde_json::{Value, json};

use super::NOISY_C;
use crate::test_dir::{Ran, TestDir, has};

/// Opens report.html in Chromium, and returns what `script`, the body of a function, returns there.
pub fn in_browser(dir: &TestDir, script: &str) -> Value {
    let probe = format!(
        "<script>const all = (selector) => [...document.querySelectorAll(selector)];
        const shown = (selector) => all(selector).map((element) => element.innerText);
        const found = encodeURIComponent(JSON.stringify((() => {{ {script} }})()));
        document.body.replaceChildren(`FOUND:${{found}}:`);</script>"
    );
    dir.write("probed.html", dir.read("report.html") + &probe);
    let flags = "--headless --disable-gpu --disable-quic --no-first-run --disable-sync \
        --disable-background-networking --disable-component-update --window-size=390,800 --dump-dom";
    let mut browser = dir.command_of("chromium", flags);
    browser.arg(format!("--user-data-dir={}", dir.root().join("browser").display()));
    browser.args(rustix::process::geteuid().is_root().then_some("--no-sandbox"));
    let ran = Ran::of(browser.arg(dir.path("probed.html")));
    let found = ran.stdout.split_once(">FOUND:").unwrap_or_else(|| panic!("{ran}")).1;
    let mut parts = found.split(':').next().unwrap().split('%');
    let mut bytes = parts.next().unwrap().as_bytes().to_vec();
    for part in parts {
        bytes.push(u8::from_str_radix(&part[..2], 16).unwrap());
        bytes.extend(part[2..].bytes());
    }
    serde_json::from_slice(&bytes).unwrap()
}

#[test]
fn a_printed_script_is_shown_as_text_when_its_failure_is_opened() {
    if !has("chromium") {
        return;
    }
    let dir = TestDir::with_sums();
    dir.write("class/<img src=x>\".c", NOISY_C).write("class/sum.c", dir.read("sum.c"));
    dir.write("class/broken.c", "#error <img src=y>");
    dir.judge("run cases class --html report.html").exits(1);
    let page = in_browser(
        &dir,
        "const page = { cells: shown('.grid td'), bars: all('.chart .bar').length };
        page.fits = document.documentElement.scrollWidth <= innerWidth;
        all('td.WA')[1].click();
        Object.assign(page, { heading: shown('dialog[open] h2'), panes: shown('dialog[open] .panes pre') });
        page.marks = shown('dialog[open] mark').length;
        page.elements = all('script, img, [src], [href]').length;
        all('dialog button')[0].click();
        page.open = all('dialog[open]').length;
        const press = (key) => document.activeElement.dispatchEvent(new KeyboardEvent('keydown', { key, bubbles: true }));
        all('.grid tbody .name')[1].focus();
        ['ArrowRight', 'ArrowDown', 'Enter'].forEach(press);
        page.compiler = shown('dialog[open] pre')[0];
        all('#failed')[0].click();
        page.failed = all('.grid tbody tr:not([hidden])').length;
        return { ...page, title: document.title };",
    );
    assert_eq!(page["title"], "judge: 1 of 3 solutions accepted");
    assert_eq!(page["cells"], json!(["✓", "✓", "✓", "WA", "WA", "WA"]));
    assert_eq!(page["heading"], json!(["WA class/<img src=x>\".c on case 2"]));
    assert_eq!([&page["panes"][0], &page["panes"][1]], ["5 -7", "-2"]);
    let output = page["panes"][2].as_str().unwrap();
    assert!(output.starts_with("</script><script>document.title='run'</script>\n]]><!--&amp;"));
    assert!(page["marks"].as_u64().unwrap() >= 2 && page["fits"] == true, "{page}");
    assert!(page["compiler"].as_str().unwrap().contains("#error <img src=y>"), "{page}");
    // The page's two scripts and the probe, and nothing to fetch.
    assert_eq!(["elements", "bars", "open", "failed"].map(|key| &page[key]), [3, 4, 0, 2]);
}

#[test]
fn spots_get_their_two_grids_and_margins() {
    if !has("chromium") {
        return;
    }
    let dir = TestDir::new();
    let line = "run i256 solutions/i256/wrong/last_row_unpicked.c --case 01 --format json --html";
    let report = dir.judge_in("", &format!("{line} {}", dir.path("report.html").display())).json();
    let spots = &report["results"][0]["cases"][0]["evidence"]["spots"];
    let page = in_browser(
        &dir,
        "all('td.WA')[0].click();
        const row = (canvas, y) => [...canvas.getContext('2d').getImageData(0, y, canvas.width, 1).data]
            .filter((_, at) => at % 4 == 0).map((red) => (red < 128 ? '#' : '.')).join('');
        const grids = all('canvas').map((canvas) => Array.from({ length: canvas.height }, (_, y) => row(canvas, y)));
        return { grids, last: all('canvas')[1].ariaLabel, tests: shown('.margin b'), over: all('.margin .over').length > 0 };",
    );
    let tests = crate::test_dir::column(&spots["margins"], "test");
    let grids = [&spots["first_grid"], &spots["last_grid"]];
    let last = "The judge's grid after the last valid step";
    assert_eq!(page, json!({ "grids": grids, "last": last, "tests": tests, "over": true }));
}

#[test]
fn groups_margins_and_declared_failures_are_drawn_as_they_are() {
    if !has("chromium") {
        return;
    }
    let dir = TestDir::with_sums();
    dir.write("three.c", crate::class::THREE_C).write("unsigned.c", crate::class::unsigned_sum());
    dir.write("spaced.c", crate::test_dir::SUM_C.replace("\"%ld\\n", "\" %ld\\n")).manifest(
        "reference = 'sum.c'
        groups.small = { points = 40, cases = ['1', '2'] }
        groups.large = { points = 60, cases = '10', depends_on = 'small' }
        expect.'unsigned.c' = { score = 50 }
        expect.'three.c' = { groups.small = 'WA' }
        expect.'spaced.c' = 'WA'",
    );
    dir.judge("check --html report.html").exits(1);
    let page = in_browser(
        &dir,
        "const rows = all('.grid tbody tr');
        const styles = (row) => [...row.querySelectorAll('.points, td')].map((cell) => cell.className);
        const page = { unsigned: styles(rows[1]), three: styles(rows[2]), groups: shown('.group') };
        Object.assign(page, { points: shown('.points').slice(0, 4), failures: shown('.count') });
        rows[1].cells[0].click();
        page.blocked = all('dialog .blocked')[0].parentNode.innerText;
        all('dialog .first button')[0].click();
        page.failure = shown('dialog[open] h2')[0];
        all('dialog .link')[0].click();
        page.back = shown('dialog[open] h2')[0];
        rows[3].querySelector('td').click();
        page.space = getComputedStyle(all('.found mark .space')[0], '::before').content;
        return { ...page, margins: shown('.margins')[0].split(' ').slice(0, 4).join(' ') };",
    );
    let expected = json!({
        "groups": ["small", "large"],
        "points": ["40/40", "60/60", "0/40", "0/60 needs small"],
        "unsigned": ["points WA", "points blocked", "AC", "WA", "AC"],
        "three": ["points WA", "points blocked", "AC", "WA declared", "WA"],
        "failures": ["1", "3", "2"],
        "blocked": "blocked large: 0 of 60 points, as it depends on small, which was not passed",
        "failure": "WA unsigned.c on case 2",
        "back": "WA unsigned.c",
        "space": "\"·\"",
        "margins": "Time margins: slowest accepted",
    });
    assert_eq!(page, expected);
}

#[test]
fn a_long_and_wide_grid_can_be_searched_walked_and_printed() {
    if !has("chromium") {
        return;
    }
    let dir = TestDir::with_sums();
    let mut report = dir.report("run cases sum.c --case 1");
    let mut result = report["results"][0].take();
    let case = |number: usize| {
        let mut case = result["cases"][0].clone();
        case["name"] = number.to_string().into();
        case
    };
    result["cases"] = (0..60).map(case).collect();
    let solution = |number| {
        let mut result = result.clone();
        result["solution"] = format!("/home/school/year 9/week 1/Ștefan {number}.c").into();
        result
    };
    report["results"] = (10..70).map(solution).collect();
    report["problems"][0]["case_count"] = 60.into();
    dir.write("wide.json", report.to_string()).judge("merge wide.json --html report.html").exits(0);
    let page = in_browser(
        &dir,
        "const page = { folder: shown('.folder')[0], name: all('tbody .name')[0].lastChild.data };
        const box = (element) => element.getBoundingClientRect();
        const press = (key, times) => Array(times).fill().forEach(() =>
            document.activeElement.dispatchEvent(new KeyboardEvent('keydown', { key, bubbles: true })));
        all('tbody .name')[59].focus();
        press('ArrowRight', 60), press('ArrowUp', 45), press('ArrowLeft', 45);
        const cell = document.activeElement;
        page.uncovered = box(cell).top >= box(all('thead')[0]).bottom
            && box(cell).left >= box(cell.parentNode.cells[0]).right;

        cell.click();
        const drag = (from, to) => [[from, 'mousedown'], [to, 'mouseup'], [to, 'click']]
            .forEach(([element, type]) => element.dispatchEvent(new MouseEvent(type, { bubbles: true })));
        page.open = [all('dialog h2')[0], dialog].map((from) => (drag(from, dialog), dialog.open));

        const type = (text) => {
            all('#search')[0].value = text;
            all('#search')[0].dispatchEvent(new Event('input', { bubbles: true }));
            return shown('#matches')[0];
        };
        page.found = ['nobody', 'stefan 12.c '].map(type);
        all('#search')[0].value = '';
        dispatchEvent(new Event('pageshow'));
        page.restored = [all('#search')[0].value, all('tbody tr:not([hidden])').length];
        type('');

        for (const rule of document.styleSheets[0].cssRules) {
            if (rule.media) rule.media.mediaText = rule.media.mediaText === 'print' ? 'all' : 'not all';
        }
        dispatchEvent(new Event('beforeprint'));
        const [frame, last] = [all('.frame')[0], all('td').at(-1)];
        page.printed = [frame.scrollHeight <= frame.offsetHeight, frame.scrollWidth <= frame.offsetWidth];
        return { ...page, label: getComputedStyle(last, '::before').content };",
    );
    let expected = json!({
        "folder": "In /home/school/year 9/week 1/",
        "name": "Ștefan 10.c",
        "uncovered": true,
        "open": [true, false],
        "found": ["Nothing matches.", "Showing 1 of 60."],
        "restored": ["stefan 12.c ", 1],
        "printed": [true, true],
        "label": "\"59: \"",
    });
    assert_eq!(page, expected);
}

#[test]
fn the_page_of_a_large_class_that_fails_everything_stays_small() {
    let dir = TestDir::with_sums();
    let mut report =
        dir.write("three.c", crate::class::THREE_C).report("run cases three.c --case 2");
    let result = report["results"][0].take();
    let case = |solution: usize, number: usize| {
        let mut case = result["cases"][0].clone();
        case["name"] = number.to_string().into();
        case["details"]["output_start"] = format!("[{solution} {number}]{:x>1000}", "").into();
        case
    };
    let solution = |solution| {
        let mut result = result.clone();
        result["cases"] = (0..100).map(|number| case(solution, number)).collect();
        result
    };
    report["results"] = (0..200).map(solution).collect();
    report["problems"][0]["case_count"] = 100.into();
    dir.write("large.json", report.to_string())
        .judge("merge large.json --html report.html")
        .exits(1);
    let page = dir.read("report.html");
    assert!(page.len() < 12 << 20, "{} bytes", page.len());
    assert_eq!(page.matches("<td").count(), 20_000);
    assert!(page.contains("[0 20]") && page.contains("[199 20]"));
}
