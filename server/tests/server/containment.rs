//! Submissions that look for the server's secrets, all of which the test made.

use std::process::Command;

use serde_json::json;

use crate::site::{eventually, on_both_databases, skip, sleep_request};

/// Tries each `KIND PLACE` on its input, and prints the lines that worked.
const PRYING: &str = r#"
#include <arpa/inet.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/un.h>
int main() {
    char kind[9], place[999];
    while (scanf("%8s %998s", kind, place) == 2) {
        struct sockaddr_in port = {AF_INET, htons(atoi(place)), {htonl(INADDR_LOOPBACK)}};
        struct sockaddr_un path = {AF_UNIX};
        strncpy(path.sun_path, place, sizeof path.sun_path - 1);
        int worked = !strcmp(kind, "file") ? fopen(place, "r") != NULL
            : !strcmp(kind, "port") ? !connect(socket(AF_INET, SOCK_STREAM, 0), (void *)&port, sizeof port)
            : !connect(socket(AF_UNIX, SOCK_STREAM, 0), (void *)&path, sizeof path);
        if (worked) printf("%s %s\n", kind, place);
    }
}"#;

/// The file of a compiled program in the server's temporary folder.
fn program_below(folder: &std::path::Path) -> Option<std::path::PathBuf> {
    let mut entries = std::fs::read_dir(folder).ok()?.flatten().map(|entry| entry.path());
    entries.find_map(|path| {
        let is_program = path.ends_with("main") && folder.to_str()?.contains("/program-");
        if is_program { Some(path) } else { program_below(&path) }
    })
}

#[test]
fn a_submission_reaches_no_database_token_other_submission_or_secret_case() {
    on_both_databases(|site| {
        let site = site.with_sums();
        site.write("token", "the-token");
        site.write("prying.c", PRYING);
        let compiled = Command::new("gcc").arg("prying.c").current_dir(site.path("")).status();
        assert!(compiled.unwrap().success());
        for tier in ["namespaces", "landlock"] {
            let probe = site
                .command(&format!("--sandbox {tier} --listen 127.0.0.1:0 --database sqlite:tmp"))
                .output();
            if String::from_utf8_lossy(&probe.unwrap().stderr).contains("sandbox does not work") {
                skip(&format!("this machine has no {tier} tier"));
                continue;
            }
            let server =
                site.start(&format!("--workers 3 --grace 0s --token-file token --sandbox {tier}"));
            let client = server.with("X-Auth-Token", "the-token");
            client.submit(&sleep_request(40_000, 0));
            let other = eventually("another runs", || program_below(&site.path("tmp")));

            let secrets = [site.path("token"), site.path("testdata/sum/secret/1.out")];
            let mut places = format!("port {}\n", server.url.rsplit(':').next().unwrap());
            places += &match &site.postgres {
                Some(postgres) => format!("socket {}\n", postgres.socket().display()),
                None => format!("file {}\n", site.path("data/judge/server.db").display()),
            };
            for path in
                secrets.iter().chain([&other, &format!("/proc/{}/environ", server.id()).into()])
            {
                places += &format!("file {}\n", path.display());
            }
            // Outside the sandbox, every one of them works.
            site.write("places", &places);
            let input = std::fs::File::open(site.path("places")).unwrap();
            let outside = Command::new(site.path("a.out")).stdin(input).output().unwrap();
            assert_eq!(String::from_utf8(outside.stdout).unwrap(), places);
            let cases = [json!({ "input": places + "file /dev/null" })];
            let result = client.judge(&json!({"language": "c", "source": PRYING, "cases": cases}));
            assert_eq!(result["cases"][0]["stdout"], "file /dev/null\n", "{tier}: {result}");

            // A compiler quotes what it cannot understand.
            for path in &secrets {
                let source = format!("#include {path:?}");
                let result =
                    client.judge(&json!({"language": "c", "source": source, "problem": "sum"}));
                let words = result["message"].as_str().unwrap();
                assert!(!words.contains("the-token") && !words.contains("83838383"), "{words}");
            }
            server.terminate();
        }
    });
}

#[test]
fn it_refuses_to_keep_secrets_where_submissions_can_read() {
    let site = crate::site::Site::new();
    site.write("open/token", "the-token");
    site.write("problems.toml", format!("[languages.c]\nreadable = [{:?}]", site.path("open")));
    for flags in ["--token-file open/token", "--database sqlite:open/server.db"] {
        let said = site.refusal(&format!("{flags} --listen 127.0.0.1:0"));
        assert!(said.contains("submissions must be able to read"), "{said}");
    }
}
