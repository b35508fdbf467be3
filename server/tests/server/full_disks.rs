//! A worker's TMPDIR, and the database's disk, that fill up and are freed again.

use std::path::{Path, PathBuf};
use std::process::Command;

use serde_json::json;

use crate::site::{Process, Site, eventually, sum_request, works};

/// Starts it with a disk of 16 MiB at `folder`, which no other process has. Gives the path of a file
/// on that disk.
fn on_small_disk(site: &Site, folder: &str, flags: &str) -> Option<(Process, PathBuf)> {
    let unshare = ["--map-root-user", "--mount"];
    works(Command::new("unshare").args(unshare).arg("true")).then_some(())?;
    let plain = site.command(&format!("{flags} --listen 127.0.0.1:0"));
    let script =
        format!("mkdir -p {folder} && mount -t tmpfs -o size=16m none {folder} && exec \"$@\"");
    let mut command = Command::new("unshare");
    command
        .args(unshare)
        .args(["sh", "-c", &script, "sh"])
        .arg(plain.get_program())
        .args(plain.get_args());
    command.current_dir(site.path("")).env_remove("JUDGE_DATABASE");
    command.envs(plain.get_envs().filter_map(|(name, value)| Some((name, value?))));
    let process = site.spawn(command);
    let filler = format!("/proc/{}/cwd/{folder}/filler", process.id());
    Some((process, filler.into()))
}

fn fill(filler: &Path) {
    std::fs::write(filler, vec![1; 17 << 20]).unwrap_err();
}

fn wait_for_health(process: &Process, status: u16, words: &str) {
    eventually(words, || {
        let (found, answer) = process.get("/healthz");
        (found == status && answer.to_string().contains(words)).then_some(())
    });
}

#[test]
fn a_worker_with_a_full_tmpdir_stops_taking_work_and_costs_no_submission_a_try() {
    let site = Site::new();
    let server = site.start("--workers 0");
    let Some((full, filler)) = on_small_disk(&site, "tmp", "worker --workers 2") else { return };
    fill(&filler);
    let tokens = [(); 40].map(|()| server.submit(&sum_request()));
    wait_for_health(&full, 503, "No space left");
    assert!(full.log().contains("takes no submissions for now: TMPDIR has no room"));
    let sound = site.start("worker --workers 2");
    for token in tokens {
        assert_eq!(server.wait_for(&token, "done")["verdict"], "AC");
    }
    assert_eq!(sound.terminate().matches(" try=1 ").count(), 40);

    std::fs::remove_file(filler).unwrap();
    assert_eq!(server.judge(&sum_request())["verdict"], "AC");
    wait_for_health(&full, 200, "ok");
}

#[test]
fn a_full_database_is_unhealthy_and_is_named_as_the_cause() {
    let site = Site::new();
    let Some((server, filler)) = on_small_disk(&site, "data", "--lease 2s") else { return };
    fill(&filler);
    wait_for_health(&server, 503, "disk is full");
    let (status, answer) = server.post("/v1/submissions", &sum_request());
    assert!(status == 503 && answer.to_string().contains("disk is full"), "{answer}");
    std::fs::remove_file(filler).unwrap();
    wait_for_health(&server, 200, "ok");

    let source = "#include <stdio.h>\nint main() { printf(\"%16777000d\", 0); }";
    let result = server.judge(&json!({"language": "c", "source": source, "cases": [{}]}));
    let message = result["message"].as_str().unwrap();
    assert!(
        result["verdict"] == "JE"
            && message.contains("not be stored")
            && message.contains("disk is full"),
        "{result}"
    );
}
