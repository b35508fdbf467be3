//! Validators name what is wrong with a bad input, and the references solve whatever they let through.

use crate::program::{I256, JOC14, LEAPER, Problem};

fn assert_rejects(problem: &Problem, inputs: &[(&[u8], &str)]) {
    for (input, reason) in inputs {
        let output = problem.validate(input);
        let (shown, said) = (input.escape_ascii(), String::from_utf8_lossy(&output.stderr));
        assert_eq!(output.status.code(), Some(1), "{shown}");
        assert!(said.contains(reason), "{shown}: {said}");
    }
}

#[test]
fn joc14_rejects_bad_inputs() {
    assert_rejects(
        &JOC14,
        &[
            (b"", "expected 3 lines"),
            (b"5 1 3 3\n", "expected 3 lines"),
            (b"5\n2\n3 3\n2 2\n", "expected 3 lines"),
            (b"4\n1\n2 2\n", "n must be a number from 5 to 50"),
            (b"51\n1\n2 2\n", "n must be"),
            (b"05\n1\n2 2\n", "n must be"),
            (b"+5\n1\n2 2\n", "n must be"),
            (b"99999999999999999999\n1\n2 2\n", "n must be"),
            (b"\xef\xbb\xbf5\n1\n2 2\n", "\\u{feff}5"),
            (b"5\r1\r3 3\r", "bare CR"),
            (b"5\n0\n1 1\n", "number of letters"),
            (b"5\n3\n1 1 2 2 3 3\n", "number of letters"),
            (b"5\n2\n3 3\n", "expected 4 numbers"),
            (b"5\n1\n3 3 2 2\n", "expected 2 numbers"),
            (b"5\n1\n3  3\n", "one space apart"),
            (b"5\n1\n0 3\n", "a row must be a number from 1 to 5"),
            (b"5\n2\n3 3 2 6\n", "a column must be"),
            (b"5\n1\n3 \xff\n", "a column must be"),
            (b"5\n2\n2 3 2 3\n", "different cells"),
        ],
    );
}

#[test]
fn leaper_rejects_bad_inputs() {
    assert_rejects(
        &LEAPER,
        &[
            (b"", "a,b,X"),
            (b"1 2 N\n", "a,b,X"),
            (b"1,2,N,\n", "a,b,X"),
            (b"1,2,N\n1,2,N\n", "one line"),
            (b"-1,2,N\n", "a must be a number from 0 to 7"),
            (b"\xef\xbb\xbf1,2,N", "\\u{feff}1"),
            (b"2,1,N\n", "at least a"),
            (b"1,8,N\n", "from 1 to 7"),
            (b"1, 2,N\n", "found \" 2\""),
            (b"1,2,o\n", "capital letter"),
            (b"1,2,NN\n", "capital letter"),
            (b"1,2,\n", "capital letter"),
            (b"1,2,\xc3\x89\n", "capital letter"),
        ],
    );
}

#[test]
fn i256_rejects_bad_inputs() {
    assert_rejects(
        &I256,
        &[
            (b"", "M K T"),
            (b"10 1\n", "M K T"),
            (b"10 1 5 5\n", "M K T"),
            (b"10\n1\n5\n", "one line"),
            (b"9 1 5\n", "M must be a number from 10 to 500"),
            (b"501 1 5\n", "M must be"),
            (b"10 0 5\n", "K must be"),
            (b"10 5 5\n", "K must be"),
            (b"10 1 -1\n", "T must be"),
            (b"10 1 1000001\n", "T must be"),
        ],
    );
}

#[test]
fn line_ends_change_nothing() {
    for (problem, clean) in [(JOC14, "7\n2\n3 4 4 3\n"), (LEAPER, "1,3,L\n"), (I256, "10 2 5\n")] {
        for line_end in ["\n", "\r\n", "  \n", " \r\n"] {
            let whole = clean.replace('\n', line_end);
            let padded = whole.clone() + line_end;
            for input in [&whole[..], &whole[..whole.len() - 1], whole.trim_end(), &padded] {
                assert!(problem.validate(input).status.success(), "{input:?}");
                assert_eq!(problem.solve(input), problem.solve(clean), "{input:?}");
            }
        }
    }
}
