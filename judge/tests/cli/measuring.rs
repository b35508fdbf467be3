//! What the judge reports of time and memory, against what programs see of themselves.

use crate::test_dir::{JUDGE, Ran, TestDir, column, has, tiers};

fn numbers(list: &serde_json::Value, field: &str) -> Vec<f64> {
    column(list, field).iter().map(|number| number.parse().unwrap()).collect()
}

/// Runs the judge, and all that it starts, on one processor.
fn on_one_processor(dir: &TestDir, line: &str) -> Ran {
    let allowed = rustix::thread::sched_getaffinity(None).unwrap();
    let core = (0..).find(|&core| allowed.is_set(core)).unwrap();
    Ran::of(&mut dir.command_of("taskset", &format!("-c {core} {JUDGE} {line} --format json")))
}

#[test]
fn memory_is_the_programs_own_peak_however_large_the_judge_is() {
    let dir = TestDir::new();
    for (name, mib) in [0, 1, 5, 40, 150].iter().enumerate() {
        dir.write(format!("cases/{name}.in"), mib.to_string())
            .write(format!("cases/{name}.out"), "");
    }
    let tell = "char line[99]; FILE *status = fopen(\"/proc/self/status\", \"r\");
        while (fgets(line, 99, status)) if (!strncmp(line, \"VmHWM:\", 6)) fprintf(stderr, \"%d\", atoi(line + 6));";
    dir.write_c(
        "a.c",
        &format!("long mib; scanf(\"%ld\", &mib); touch(mib * MIB); {tell} return 1;"),
    );
    // The judge holds the sources that it is given: 60 MB of them here.
    dir.write("ballast.c", format!("int main(void) {{}}{}", " ".repeat(1_000_000)));
    for tier in tiers() {
        let results = &dir
            .report(&format!("run cases a.c {} --sandbox {tier}", "ballast.c ".repeat(60)))["results"];
        assert_eq!(column(&results[0]["cases"], "verdict"), ["RE"; 5], "{tier}");
        for case in results[0]["cases"].as_array().unwrap() {
            let own: f64 = case["details"]["stderr"].as_str().unwrap().parse().unwrap();
            let reported = case["memory_kib"].as_f64().unwrap();
            assert!((reported - own).abs() <= (own * 0.05).max(512.0), "{tier}: {case}");
        }
        let empty = numbers(&results[1]["cases"], "memory_kib");
        assert_eq!(empty.len(), 5, "{tier}");
        assert!(empty.iter().all(|&kib| 0.0 < kib && kib < 2048.0), "{tier}: {empty:?}");
    }
}

#[test]
fn a_spinning_program_is_stopped_within_20_ms_of_the_end_of_overtime() {
    if !has("taskset") {
        return;
    }
    let dir = TestDir::with_sums();
    dir.write_c("spin.c", "BURN(5000);").write_c("threads.c", "in_threads(4, burn, 2000);");
    for tier in tiers() {
        // On one processor, load that keeps the warden waiting keeps the program waiting too.
        let line = format!("run cases spin.c threads.c --time-limit 0.1 -j 1 --sandbox {tier}");
        let report = on_one_processor(&dir, &line).exits(1).json();
        assert_eq!(column(&report["results"], "verdict"), ["TLE"; 2], "{tier}");
        for result in report["results"].as_array().unwrap() {
            // The median, as each thread may get one more time slice before the warden's turn.
            let mut used = numbers(&result["cases"], "cpu_ms");
            used.sort_by(f64::total_cmp);
            assert!(200.0 < used[0] && used[1] <= 220.0, "{tier}: {used:?}");
        }
    }
}

#[test]
fn limits_that_no_program_in_the_language_could_keep_are_pointed_out() {
    if !has("python3") {
        return;
    }
    let dir = TestDir::with_sums();
    dir.write("a.py", "print(sum(map(int, input().split())))");
    dir.judge("run cases a.py --memory-limit 2MiB")
        .exits(1)
        .says("even an empty python program takes")
        .says("`extra_memory`");
    dir.judge("run cases a.py --time-limit 1ms").exits(1).says("TLE").says("`extra_time`");
    dir.write("hog.py", "x = 'x' * 200_000_000");
    dir.judge("run cases hog.py --memory-limit 100MiB")
        .exits(1)
        .says("MLE")
        .never_says("extra_memory");
    dir.manifest("time_limit = '1ms'\nmemory_limit = '2 MiB'\n[problems.sum.languages.python]\nextra_time = 2\nextra_memory = '64 MiB'");
    dir.judge("run sum a.py").exits(0);
}

#[test]
fn doctor_tries_each_tier_and_language_and_says_what_is_missing() {
    let dir = TestDir::new();
    dir.write(
        "problems.toml",
        "[languages.zig]\nextensions = ['zig']\ncompile = 'no-such-zig {source}'\ninstall = 'get zig'\n\
         [languages.rust]\nempty_program = 'fn main() { panic!(\"it really ran\") }'",
    );
    let diagnosis = dir.judge("doctor --format json").exits(0).json();
    let finding = |list: &str, name: &str| {
        diagnosis[list]
            .as_array()
            .unwrap()
            .iter()
            .find(|found| found["name"] == name)
            .unwrap()
            .clone()
    };
    for tier in tiers() {
        assert_eq!(finding("tiers", tier)["works"], true);
    }
    assert_eq!(finding("languages", "c")["works"], true);
    for (language, words) in [("zig", "get zig"), ("rust", "it really ran")] {
        let finding = finding("languages", language);
        assert!(
            finding["works"] == false && finding["message"].as_str().unwrap().contains(words),
            "{finding}"
        );
    }
}

#[test]
fn a_program_that_is_only_short_of_a_processor_is_not_idle() {
    if !has("taskset") {
        return;
    }
    let dir = TestDir::new();
    for name in 0..40 {
        dir.write(format!("cases/{name}.in"), "").write(format!("cases/{name}.out"), "ok");
    }
    // Forty at once on one processor take longer than the backstop of 1.3 s, in a second thread.
    dir.write_c("a.c", "in_threads(1, burn, 70); right();");
    let report = on_one_processor(&dir, "run cases a.c --time-limit 0.1 -j 40").exits(0).json();
    // A second chance, alone, would have left a short time.
    assert!(
        numbers(&report["results"][0]["cases"], "wall_ms").iter().any(|&ms| ms > 1400.0),
        "{report}"
    );
}

#[test]
fn a_program_may_use_every_processor_that_the_judge_may() {
    let dir = TestDir::new();
    for name in 0..20 {
        let count = rustix::thread::sched_getaffinity(None).unwrap().count();
        dir.write(format!("cases/{name}.in"), "")
            .write(format!("cases/{name}.out"), count.to_string());
    }
    dir.write_c(
        "a.c",
        "cpu_set_t own; sched_getaffinity(0, sizeof own, &own); printf(\"%d\", CPU_COUNT(&own));",
    );
    for tier in tiers() {
        dir.judge(&format!("run cases a.c --sandbox {tier}")).exits(0);
    }
}
