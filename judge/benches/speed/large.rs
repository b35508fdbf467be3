//! Large outputs, and very many cases.

use crate::bench::{Bench, compare};

/// Prints N numbers of ten bytes, each ended by the character with the code given.
const COUNT: &str = r#"#include <stdio.h>
int main(void) {
    long count, end;
    if (scanf("%ld %ld", &count, &end) != 2) return 1;
    for (long i = 0; i < count; i++) printf("%09ld%c", i, (int)end);
}"#;

/// The same amount as fast as it can be written, which leaves the judge nothing to hide behind.
const POUR: &str = r#"#include <stdio.h>
#include <string.h>
int main(void) {
    static char block[50000];
    long count, end;
    if (scanf("%ld %ld", &count, &end) != 2) return 1;
    for (int i = 0; i < 50000; i++) block[i] = i % 10 == 9 ? end : 'x';
    for (long i = 0; i < count; i += 5000) fwrite(block, 1, 50000, stdout);
}"#;

fn write_case(bench: &Bench, folder: &str, megabytes: u64, ending: char) {
    bench.write(format!("{folder}/1.in"), format!("{} {}", megabytes * 100_000, ending as u32));
    bench.shell(&format!("./program < {folder}/1.in > {folder}/1.out"), 0);
}

fn with_program(source: &str) -> Bench {
    let bench = Bench::new();
    bench.write("program.c", source);
    bench.shell("gcc -O2 -static program.c -o program", 0);
    bench
}

pub fn large_output() {
    for (kind, source) in [("by printf", COUNT), ("in large blocks", POUR)] {
        let bench = with_program(source);
        for (folder, code) in [("right", 0), ("wrong", 1)] {
            write_case(&bench, folder, 50, '\n');
            if code == 1 {
                bench.shell(
                    "printf '!' | dd of=wrong/1.out bs=1 seek=49999995 conv=notrunc status=none",
                    0,
                );
            }
            let line = format!("run {folder} program.c --no-cache");
            bench.judge(&line, code);
            let name = format!("judge, peak {:.1} MiB", bench.peak_mib(&line));
            let piped = format!("./program < {folder}/1.in | cmp - {folder}/1.out");
            compare(
                9,
                &[
                    (&format!("program | cmp, 50 MB {kind}, {folder}"), &|| {
                        bench.shell(&piped, code)
                    }),
                    (&name, &|| bench.judge(&line, code)),
                ],
            );
        }
    }
}

pub fn growth() {
    let bench = Bench::new();
    bench.write_sums("few", 10_000);
    bench.write_sums("many", 100_000);
    let lines =
        ["few", "many"].map(|folder| format!("run {folder} sum.c --no-cache --format json"));
    compare_sizes(&bench, ["10,000 cases", "100,000 cases"], lines);
    let bench = with_program(POUR);
    for (shape, ending) in [("short lines", '\n'), ("one line", ' ')] {
        write_case(&bench, "small", 50, ending);
        write_case(&bench, "large", 500, ending);
        let lines = ["small", "large"].map(|folder| {
            format!("run {folder} program.c --no-cache --output-limit 1GiB --time-limit 10")
        });
        compare_sizes(&bench, [&format!("50 MB in {shape}"), &format!("500 MB in {shape}")], lines);
    }
}

fn compare_sizes(bench: &Bench, names: [&str; 2], lines: [String; 2]) {
    let judge = |line: &str| {
        assert!(
            bench
                .judge_command(line)
                .stderr(std::process::Stdio::null())
                .status()
                .unwrap()
                .success()
        )
    };
    let larger = format!("{}, peak {:.1} MiB", names[1], bench.peak_mib(&lines[1]));
    compare(5, &[(names[0], &|| judge(&lines[0])), (&larger, &|| judge(&lines[1]))]);
}
