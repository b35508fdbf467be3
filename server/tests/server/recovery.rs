//! Workers, servers and the database that stop or die.

use std::collections::HashMap;

use rustix::process::Signal;
use serde_json::json;

use crate::postgres::Postgres;
use crate::site::{Site, eventually, on_both_databases, sleep_request, sum_request};

#[test]
fn of_500_submissions_none_is_lost_when_a_worker_the_server_and_the_database_are_killed() {
    on_both_databases(|mut site| {
        let start_worker = |site: &Site| site.start("worker --workers 3 --lease 3s");
        let mut server = site.start("--workers 0");
        let mut workers = vec![start_worker(&site), start_worker(&site)];
        let (mut tokens, mut seen_early) = (Vec::<String>::new(), HashMap::new());
        for number in 0..500 {
            tokens.push(eventually("it is acknowledged", || {
                let (status, answer) = server.post("/v1/submissions", &sleep_request(40, number));
                assert!([201, 503].contains(&status), "{answer}");
                Some(answer["token"].as_str()?.to_owned())
            }));
            // Each kill comes while workers are busy, and straight after an acknowledgement.
            if number % 125 == 124 {
                server.wait_for(&tokens[number - 100], "done");
                for token in &tokens {
                    let result = server.get(&format!("/v1/submissions/{token}")).1["result"].take();
                    if !result.is_null() {
                        seen_early.entry(token.clone()).or_insert(result);
                    }
                }
            }
            match (number, &mut site.postgres) {
                (150, _) => {
                    drop(workers.remove(0));
                    workers.push(start_worker(&site));
                }
                (275, _) => {
                    drop(server);
                    server = site.start("--workers 0");
                }
                (400, Some(postgres)) => {
                    postgres.kill();
                    eventually("it is unhealthy", || {
                        (server.get("/healthz").0 == 503).then_some(())
                    });
                    assert_eq!(server.post("/v1/submissions", &sum_request()).0, 503);
                    postgres.start();
                }
                _ => {}
            }
        }
        assert!(!seen_early.is_empty());
        for (number, token) in tokens.iter().enumerate() {
            let result = server.wait_for(token, "done");
            assert_eq!(result["cases"][0]["stdout"], number.to_string(), "{result}");
            // A second run would differ in its times.
            assert_eq!(&result, seen_early.get(token).unwrap_or(&result));
        }
        for worker in workers {
            assert!(worker.terminate().contains("verdict=AC"));
        }
        let logs = site.logs();
        // A kill may come between a result and its line in the log.
        let lines = tokens.iter().map(|token| logs.matches(&format!("{token} verdict=")).count());
        assert_eq!(lines.max(), Some(1));
    });
}

#[test]
fn a_submission_whose_workers_die_goes_to_another_and_after_three_tries_is_je() {
    on_both_databases(|site| {
        let server = site.start("--workers 0");
        let mut request = sleep_request(40_000, 0);
        request["id"] = "doomed".into();
        let token = server.submit(&request);
        for retries in [0, 1, 1] {
            let worker = site.start("worker --lease 2s");
            server.wait_for(&token, "running");
            let line = format!("judge_retries_total {retries}\n");
            eventually(&line, || worker.get("/metrics").1.as_str()?.contains(&line).then_some(()));
        }
        let _worker = site.start("worker");
        let result = server.wait_for(&token, "done");
        assert_eq!((&result["id"], &result["verdict"]), (&json!("doomed"), &json!("JE")));
        assert!(result["message"].as_str().unwrap().contains("3 tries"), "{result}");
    });
}

#[test]
fn a_worker_that_comes_back_late_does_not_replace_the_result() {
    let Some(postgres) = Postgres::create() else { return };
    let mut site = Site::new();
    site.postgres = Some(postgres);
    let (server, late) = (site.start("--workers 0"), site.start("worker --lease 1s"));
    let token = server.submit(&sleep_request(3000, 5));
    server.wait_for(&token, "running");
    late.signal(Signal::STOP);
    let _other = site.start("worker");
    let result = server.wait_for(&token, "done");
    late.signal(Signal::CONT);
    eventually("it finishes", || late.log().contains("already has its result").then_some(()));
    assert_eq!(server.wait_for(&token, "done"), result);

    // A schema from the future is not touched.
    site.postgres.as_ref().unwrap().run(
        "INSERT INTO _sqlx_migrations (version, description, success, checksum, execution_time)
         VALUES (999, 'later', true, '', 0)",
    );
    assert!(site.refusal("worker").contains("version 999"));
}

#[test]
fn a_lease_is_renewed_while_the_work_goes_on() {
    on_both_databases(|site| {
        let server = site.start("--workers 2 --lease 3s");
        assert_eq!(server.judge(&sleep_request(4500, 0))["verdict"], "AC");
        assert!(server.get("/metrics").1.as_str().unwrap().contains("judge_retries_total 0\n"));
    });
}

#[test]
fn on_sigterm_it_finishes_what_it_can_and_hands_back_the_rest() {
    on_both_databases(|site| {
        let server = site.start("--workers 1 --grace 100s");
        let (first, second) =
            (server.submit(&sleep_request(1500, 1)), server.submit(&sum_request()));
        server.wait_for(&first, "running");
        let log = server.terminate();
        assert!(log.contains(&format!("{first} verdict=AC")), "{log}");

        let server = site.start("--workers 1 --grace 0s --lease 1h");
        assert_eq!(server.wait_for(&second, "done")["verdict"], "AC");
        let client = server.client.clone();
        let waiting = std::thread::spawn(move || {
            client.post("/v1/submissions?wait=true", &sleep_request(40_000, 2))
        });
        let is_running =
            || server.get("/metrics").1.as_str()?.contains("judge_running 1\n").then_some(());
        eventually("it runs", is_running);
        let log = server.terminate();
        let (status, answer) = waiting.join().unwrap();
        assert_eq!((status, &answer["status"]), (201, &json!("queued")));
        let token = answer["token"].as_str().unwrap();
        assert!(log.contains(&format!("{token} handed back")), "{log}");

        // It is free at once, and has lost no try.
        let server = site.start("--workers 1");
        server.wait_for(token, "running");
        assert!(server.get("/metrics").1.as_str().unwrap().contains("judge_retries_total 0\n"));
    });
}

#[test]
fn a_second_ctrl_c_stops_it_at_once() {
    let site = Site::new();
    let mut server = site.start("--grace 1h");
    server.submit(&sleep_request(40_000, 0));
    eventually("it runs", || (site.programs_running() == 1).then_some(()));
    server.signal(Signal::INT);
    eventually("it is stopping", || server.log().contains("stopping").then_some(()));
    server.signal(Signal::INT);
    assert_eq!(server.exit_code(), Some(130));
    eventually("the program ends", || (site.programs_running() == 0).then_some(()));
}
