//! Long submissions: they hold no short one up, have a total limit, and can be cancelled.

use serde_json::{Value, json};

use crate::site::{Site, eventually, on_both_databases, sleep_request, sum_request};

/// A thousand cases, each of which sleeps for this long.
fn long_request(ms: usize) -> Value {
    let mut request = sleep_request(ms, 0);
    request["cases"] = vec![request["cases"][0].clone(); 1000].into();
    request
}

#[test]
fn a_short_submission_goes_past_long_ones_that_run_and_that_are_queued() {
    on_both_databases(|site| {
        let server = site.start("--workers 2 --max-total-time 1h");
        let long = [(); 6].map(|()| server.submit(&long_request(1000)));
        eventually("both slots are in use", || (site.programs_running() == 2).then_some(()));
        assert_eq!(server.judge(&sum_request())["verdict"], "AC");
        let status =
            |token: String| server.get(&format!("/v1/submissions/{token}")).1["status"].take();
        assert_eq!(
            long.map(status),
            ["running", "running", "queued", "queued", "queued", "queued"]
        );
    });
}

#[test]
fn one_submission_leaves_a_slot_free_and_delete_stops_its_case() {
    on_both_databases(|site| {
        let server = site.start("--workers 0");
        let worker = site.start("worker --workers 2 --max-total-time 1h");
        let mut endless = long_request(2_000_000);
        endless["idle_limit"] = 46.into();
        let running = server.submit(&endless);
        eventually("it runs", || (site.programs_running() == 1).then_some(()));
        let done = server.submit(&sum_request());
        let result = server.wait_for(&done, "done");
        assert_eq!(site.programs_running(), 1);

        let path = |token: &str| format!("/v1/submissions/{token}");
        let delete = |token: &str| server.send("DELETE", &path(token), "").unwrap();
        let cancelled = |token: &str| (200, json!({"token": token, "status": "cancelled"}));
        std::thread::scope(|scope| {
            let waiting = scope.spawn(|| server.get(&(path(&running) + "?wait=true")));
            assert_eq!([delete(&running), delete(&running)], [(); 2].map(|()| cancelled(&running)));
            assert_eq!(waiting.join().unwrap(), cancelled(&running));
        });
        eventually("it is stopped", || {
            worker.log().contains(&format!("{running} cancelled")).then_some(())
        });
        assert_eq!(site.programs_running(), 0);
        assert_eq!(
            delete(&done),
            (200, json!({"token": done, "status": "done", "result": result}))
        );
        assert_eq!(delete("00000000-0000-4000-8000-000000000000").0, 404);

        drop(worker);
        let queued = server.submit(&sum_request());
        assert_eq!(delete(&queued), cancelled(&queued));
        let worker = site.start("worker --workers 1");
        server.judge(&sum_request());
        assert!(!worker.log().contains(&queued) && !worker.log().contains(&running));
    });
}

#[test]
fn only_a_submission_with_its_own_cases_has_a_total_time() {
    let site = Site::new();
    site.write("problems.toml", "[problems.nap]");
    site.write("testdata/nap/1.in", "2000 7");
    site.write("testdata/nap/1.out", "7");
    let server = site.start("--max-total-time 1s");
    let error = &server.judge(&long_request(40_000))["error"];
    assert_eq!(error["kind"], "usage");
    assert!(error["message"].as_str().unwrap().contains("cap of 1s"), "{error}");
    assert_eq!(site.programs_running(), 0);
    let stored =
        json!({"language": "c", "source": sleep_request(0, 0)["source"], "problem": "nap"});
    assert_eq!(server.judge(&stored)["verdict"], "AC");
}
