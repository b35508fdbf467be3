//! `include`, and the arguments with which a case is validated for each of its groups.

use crate::test_dir::{SUM_C, TestDir};

#[test]
fn the_setters_programs_find_headers_in_the_include_folders_and_contestants_do_not() {
    let dir = TestDir::with_sums();
    dir.write("lib/deep/jury.h", "#include \"../code.h\"\n")
        .write("lib/code.h", "#define CODE 0\n");
    dir.write("src/jury.c", "#include <deep/jury.h>\nint main(void) { return CODE; }\n");
    dir.write("src/sum.c", format!("#include \"code.h\"\n{SUM_C}"));
    let keys = "reference = 'src/sum.c'\nvalidator = 'src/jury.c'\nchecker = { kind = 'testlib', source = 'src/jury.c' }";
    dir.manifest(keys).judge("check").exits(2).says("jury.h");
    dir.manifest(&format!("{keys}\ninclude = ['lib']")).judge("check").exits(0);
    dir.judge("run sum src/sum.c").exits(1).says("CE").says("code.h");
    dir.write("lib/code.h", "#define CODE 1\n").judge("check").exits(2).says("not a valid input");
}

#[test]
fn a_case_is_validated_for_each_group_that_it_is_in() {
    let dir = TestDir::with_sums();
    dir.write(
        "validate.c",
        "#include <stdio.h>\n#include <stdlib.h>
        int main(int n, char **args) { int a; scanf(\"%d\", &a); return a > atoi(args[2]); }",
    );
    let with_small = |cases: &str| {
        dir.manifest(&format!(
            "reference = 'sum.c'\nvalidator = 'validate.c'
            groups.small = {{ points = 1, cases = {cases}, validator_args = '--max 5' }}
            groups.full = {{ points = 1, cases = '*', validator_args = '--max 50' }}"
        ))
    };
    with_small("['1', '2']").judge("check").exits(0);
    with_small("['1', '10']")
        .judge("check")
        .exits(2)
        .says("10.in is not a valid input: for group small");
    // A new input is held to the last group, though the last case is in a smaller one too.
    dir.write_c("generate.c", "puts(\"30 1\");").write_c("zero.c", "puts(\"0\");");
    dir.judge("stress sum zero.c --generator generate.c").exits(1).says("WA");
}
