//! The library, in a program of its own: cancelling, and a panic while a case is judged.

use std::time::Duration;

use judge::{Cancel, Case, Engine, ErrorKind, Event, Problems, Request, Settings, Verdict};

/// With the input 1, it takes the name `asleep` and sleeps for a day.
const SLEEPER: &str = r#"#include <stdio.h>
#include <sys/prctl.h>
#include <unistd.h>
int main(void) { if (getchar() == '1') prctl(PR_SET_NAME, "asleep"), sleep(86400); }"#;

fn main() {
    judge::init();
    let folder = tempfile::tempdir().unwrap();
    // SAFETY: there is no other thread yet.
    unsafe {
        std::env::set_var("JUDGE_CACHE_DIR", folder.path().join("cache"));
        std::env::set_var("TMPDIR", folder.path());
    }
    let mut settings = Settings::default();
    settings.jobs = 1;
    let engine = Engine::new(settings).unwrap();
    cancelling_stops_a_running_case_and_a_wait_for_a_slot(&engine, folder.path());
    a_panic_fails_only_its_own_request(&engine);
    println!("test result: ok. 2 passed; 0 failed");
}

fn request(input: &str) -> Request {
    let mut request = Request::new("c", SLEEPER);
    request.cases.push(Case::new(input));
    // Should cancelling not work, the case ends as a TLE.
    request.idle_limit = Some(Duration::from_secs(100));
    request
}

fn is_asleep_in(folder: &std::path::Path) -> bool {
    std::fs::read_dir("/proc").unwrap().flatten().any(|process| {
        let read = |name| std::fs::read(process.path().join(name)).unwrap_or_default();
        read("comm") == b"asleep\n"
            && read("cmdline").starts_with(folder.as_os_str().as_encoded_bytes())
    })
}

fn cancelling_stops_a_running_case_and_a_wait_for_a_slot(
    engine: &Engine,
    folder: &std::path::Path,
) {
    let (running, waiting) = (Cancel::default(), Cancel::default());
    let judge = |cancel| {
        let refuse_verdicts = |event| assert_eq!(event, Event::Compiled);
        engine
            .judge_with(&Problems::default(), &request("1"), cancel, refuse_verdicts)
            .unwrap_err()
            .kind
    };
    std::thread::scope(|scope| {
        let first = scope.spawn(|| judge(&running));
        while !is_asleep_in(folder) {
            assert!(!first.is_finished());
            std::thread::sleep(Duration::from_millis(10));
        }
        let second = scope.spawn(|| judge(&waiting));
        waiting.cancel();
        assert_eq!(second.join().unwrap(), ErrorKind::Cancelled);
        assert!(is_asleep_in(folder));
        let cancelled = std::time::Instant::now();
        running.cancel();
        assert_eq!(first.join().unwrap(), ErrorKind::Cancelled);
        assert!(cancelled.elapsed() < Duration::from_secs(60), "it ran to its idle limit");
    });
    assert!(!is_asleep_in(folder));
}

/// The listener is called in the job that checks the output.
fn a_panic_fails_only_its_own_request(engine: &Engine) {
    let problems = Problems::default();
    let crash = |event| {
        if event != Event::Compiled {
            std::panic::resume_unwind(Box::new("on purpose"));
        }
    };
    let error = engine.judge_with(&problems, &request("0"), &Cancel::default(), crash).unwrap_err();
    assert!(error.kind == ErrorKind::Judge && error.message.contains("crashed"), "{error}");
    assert_eq!(engine.judge(&problems, &request("0")).unwrap().verdict, Verdict::AC);
}
