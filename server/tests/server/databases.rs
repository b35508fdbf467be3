//! Databases as they are found: from an earlier release, new and shared, behind a pooler, or unfit.

use std::path::Path;

use serde_json::{Value, json};

use crate::postgres::Postgres;
use crate::site::{Site, eventually, on_both_databases, sum_request};

#[test]
fn a_database_of_each_release_opens_whole() {
    let releases = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/releases");
    let releases = releases.read_dir().unwrap().map(|entry| entry.unwrap().path());
    let releases: Vec<_> = releases.filter(|path| path.is_dir()).collect();
    assert!(!releases.is_empty());
    for release in releases {
        on_both_databases(|site| {
            let read = |name: &str| std::fs::read(release.join(name)).unwrap();
            match &site.postgres {
                Some(postgres) => postgres.run(str::from_utf8(&read("postgres.sql")).unwrap()),
                None => site.write("data/judge/server.db", read("sqlite.db")),
            }
            let kind = if site.postgres.is_some() { "postgres.json" } else { "sqlite.json" };
            let known: Value = serde_json::from_slice(&read(kind)).unwrap();
            let server = site.start("--keep 100years");
            let finished = known["finished"].as_object().unwrap();
            assert!(!finished.is_empty());
            for (path, answer) in finished {
                assert_eq!(server.get(path), (200, answer.clone()));
            }
            for id in ["running", "queued"] {
                let result = server.wait_for(known[id].as_str().unwrap(), "done");
                assert_eq!((&result["id"], &result["verdict"]), (&json!(id), &json!("AC")));
            }
            let path = format!("/submissions/{}", known["queued_by_judge0"].as_str().unwrap());
            eventually("it is accepted", || {
                (server.get(&path).1["status"]["id"] == 3).then_some(())
            });
            assert_eq!(server.judge(&sum_request())["verdict"], "AC");
        });
    }
}

#[test]
fn processes_that_start_together_on_a_new_file_all_start() {
    for _ in 0..10 {
        let site = Site::new();
        std::thread::scope(|scope| {
            for _ in 0..3 {
                scope.spawn(|| assert_eq!(site.start("--workers 0").get("/v1/languages").0, 200));
            }
        });
    }
}

#[test]
fn session_pooling_works_and_what_cannot_is_refused_by_name() {
    let Some(postgres) = Postgres::create() else { return };
    let site = Site::new();
    let refusal = |url: &str| site.refusal(&format!("--listen 127.0.0.1:0 --database {url}"));
    postgres.run("CREATE DATABASE latin ENCODING LATIN1 TEMPLATE template0");
    assert!(
        refusal(&postgres.url().replace("/postgres?", "/latin?"))
            .contains("its encoding is LATIN1")
    );

    let Some(pooler) = postgres.pooler() else { return };
    for mode in ["transaction", "statement"] {
        assert!(refusal(&pooler.url(mode)).contains("pool_mode = session"), "{mode}");
    }
    for _ in 0..2 {
        let server = site.start(&format!("--database {}", pooler.url("session")));
        assert_eq!(server.judge(&sum_request())["verdict"], "AC");
    }
}
