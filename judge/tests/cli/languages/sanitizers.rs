//! What `--debug` finds in each language, and the line that it names.

use crate::test_dir::{TestDir, has, tiers};

const CPP: &str = "#include <cstdio>
#include <vector>
int down(int n) { return n ? down(n + 1) ^ down(n) : 0; }
int main() {
    int mood = getchar() - 'a', *cell = new int(mood), most = 2147483646 + (mood == 1);
    std::vector<int> numbers(3, 40);
    int answer = numbers[mood == 0 ? 3 : 2];
    most += 1;
    if (mood == 2) delete cell;
    answer += *cell;
    if (mood == 3) answer = down(mood);
    printf(\"%d\\n\", answer + most % 2 - 3);
}";

/// The cases `a`, `b` and so on, whose input is their name.
fn with_cases(count: usize) -> TestDir {
    let dir = TestDir::new();
    for name in ('a'..).take(count) {
        dir.write(format!("cases/{name}.in"), format!("{name}\n"));
        dir.write(format!("cases/{name}.out"), "42\n");
    }
    dir
}

#[test]
fn cpp_findings_lead_with_their_line_in_each_tier() {
    if !has("g++") {
        return;
    }
    let dir = with_cases(5);
    dir.write("bugs.cpp", CPP);
    for tier in tiers() {
        let result = dir
            .result(&format!("run cases bugs.cpp --debug --memory-limit 16MiB --sandbox {tier}"));
        let findings = [
            "bugs.cpp:7: an index past the end",
            "bugs.cpp:8: signed integer overflow",
            "bugs.cpp:10: AddressSanitizer: heap-use-after-free",
            "bugs.cpp:3: AddressSanitizer: stack-overflow",
        ];
        for (place, finding) in findings.iter().enumerate() {
            let case = &result["cases"][place];
            assert_eq!(case["verdict"], "RE", "{result:#}");
            assert!(case["message"].as_str().unwrap().starts_with(finding), "{tier}: {case:#}");
            let stderr = case["details"]["stderr"].as_str().unwrap();
            assert!(stderr.contains("at bugs.cpp:") && !stderr.contains('#'), "{stderr}");
            assert!(stderr.lines().count() <= 8, "{stderr}");
        }
        assert_eq!(result["cases"][4]["verdict"], "AC", "{result:#}");
    }
}

#[test]
fn other_languages_have_checks_that_are_off_without_it() {
    #[rustfmt::skip]
    let rows = [
        ("gcc", "a.c", "#include <stdio.h>\nint cells[4], more[4];\nint main(void) { volatile int at = 4, none = 0;\nprintf(\"%d\", 42 + none * cells[at]); }", "a.c:4: index 4 out of bounds"),
        ("rustc", "a.rs", "fn main() {\nprint!(\"{}\", std::hint::black_box(200u8) + 98) }", "a.rs:2: panicked: attempt to add with overflow"),
        ("javac", "a.java", "class A { public static void main(String[] a) {\nassert a.length > 0; System.out.print(42); } }", "a.java:2: AssertionError"),
        ("mcs", "a.cs", "class A { static void Main(string[] a) {\nSystem.Console.Write((byte)(a.Length + 298)); } }", "a.cs:2: OverflowException"),
        ("fpc", "a.pas", "var a: longint; b: byte;\nbegin a := 298 + ParamCount;\nb := a; writeln(b) end.", "a.pas:3: Runtime error 201"),
    ];
    let dir = with_cases(1);
    for (_, name, source, finding) in rows.iter().filter(|row| has(row.0)) {
        dir.write(name, source).judge(&format!("run cases {name}")).exits(0);
        dir.judge(&format!("run cases {name} --debug")).exits(1).says(finding);
    }
}

#[test]
fn a_missing_sanitizer_library_is_no_verdict() {
    let dir = TestDir::with_sums();
    // With no default libraries the compiler still links libc, but not the sanitizers.
    dir.manifest("languages.c.compile = 'gcc -nodefaultlibs -o {binary} {source} -lc'");
    dir.judge("run sum sum.c").exits(0);
    dir.judge("run sum sum.c --debug").exits(2).says("`--debug` needs").says("libasan");
}
