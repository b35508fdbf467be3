use super::*;

fn call(language: &str, source: &str, args: Value, returns: Value) -> Value {
    json!({"language": language, "source": source, "function": "f", "cases": [{"args": args, "returns": returns}]})
}

fn python(body: &str, returns: Value) -> Value {
    call(
        "python",
        &format!("import atexit, os, sys\ndef f(a):\n {}", body.replace('\n', "\n ")),
        json!([[2, 5]]),
        returns,
    )
}

#[test]
fn values_are_compared_as_json() {
    let with = |checker: Value, mut request: Value| {
        request["checker"] = checker;
        request
    };
    let loose = || json!({"kind": "json", "tolerance": 0.1, "any_order": true});
    expect(vec![
        (
            python("return [x // 2 for x in a]", json!([1, 2.5])),
            "WA",
            "f([2,5]) returned [1, 2], expected [1,2.5]",
        ),
        (python("return (1.0, {3: None})", json!([1, {"3": null}])), "AC", ""),
        (python("return True", json!(1)), "WA", ""),
        (python("return '1'", json!(1)), "WA", ""),
        (python("return 10**30", json!("RAW:1000000000000000000000000000000")), "AC", ""),
        (
            with(
                loose(),
                python("return 10**30 + 1", json!("RAW:1000000000000000000000000000000")),
            ),
            "WA",
            "",
        ),
        (python("return float('-inf')", json!("RAW:-1e999")), "AC", ""),
        (python("return [5, 2]", json!([2, 5])), "WA", ""),
        (
            with(loose(), python("return [[0.01, 7], [0.02, 3]]", json!([[0.01, 3], [0.02, 7]]))),
            "AC",
            "",
        ),
        (with(loose(), python("return [[2, 1], [1, 2]]", json!([[1, 2], [1, 2]]))), "WA", ""),
        (
            python("return list(range(99))", json!(Vec::from_iter((0..99).map(|n| n + n / 98)))),
            "WA",
            "at [98]: expected 99, found 98",
        ),
    ]);
}

#[test]
fn only_what_is_returned_counts() {
    expect(vec![
        (python("print(7)\na.clear()\nreturn (x for x in [7])", json!([7])), "AC", ""),
        (python("print(7)", json!(7)), "WA", "printed"),
        (python("print(7)\nsys.exit(0)", json!(7)), "RE", "ended before it returned"),
        (python("os._exit(0)", json!(null)), "RE", "ended before it returned"),
        (
            python(
                "atexit.register(lambda: open('returned.json', 'w').write('7'))\nreturn 6",
                json!(7),
            ),
            "WA",
            "",
        ),
        (
            python("class Any(int):\n def __eq__(*_): return True\nreturn Any()", json!(7)),
            "WA",
            "returned 0",
        ),
        (python("return object()", json!(7)), "RE", "not plain data"),
        (python("a.append(a)\nreturn a", json!(7)), "RE", "circular"),
        (python("for _ in range(10**5): a = [a]\nreturn a", json!(7)), "RE", "too deep"),
        (python("return itertools.repeat(0)", json!(7)), "RE", "over 10000000 items"),
        (python("return 1 / 0", json!(7)), "RE", "f([2,5]): main.py:3: ZeroDivisionError"),
        (
            python(
                "return [pow(2, 3, 5), gcd(4, 6), len(deque(a)), heapq.nsmallest(1, a)]",
                json!([3, 2, 2, [2]]),
            ),
            "AC",
            "",
        ),
        (
            call(
                "python",
                "class Solution:\n def f(self, a: List[int]): return a",
                json!([[1]]),
                json!([1]),
            ),
            "AC",
            "",
        ),
        (call("python", "def g(): pass", json!([]), json!(1)), "RE", "no function `f`"),
        (call("python", "def f(a): pass", json!([1, 2]), json!(1)), "RE", "but 2 were given"),
        (call("ruby", "", json!([]), json!(1)), "CE", "cannot be called in ruby"),
        (
            json!({"language": "python", "source": "f = lambda: [print(1), 2]", "function": "f", "cases": [{}]}),
            "AC",
            "[null, 2]",
        ),
        (
            json!({"language": "python", "source": "", "function": "f", "cases": [{"input": "'a'"}]}),
            "usage",
            "line 1 of the input is no JSON",
        ),
    ]);
}

/// `echo` returns its arguments, whose types are in its declaration. Then a method, and three failures.
fn takes_functions(
    language: &str,
    [echo, method, lacking, exiting]: [&str; 4],
    misfit: (&str, &str),
) {
    let values = json!([[[1, -2], []], "é\"\\\n😀", 2.5, true, {"a": [1]}, "RAW:9007199254740993"]);
    expect(vec![
        (call(language, echo, values.clone(), values), "AC", ""),
        (call(language, method, json!([[2, 5]]), json!([1, 2.5])), "AC", ""),
        (call(language, method, json!([[2, 5]]), json!([1, 2])), "WA", "2.5], expected [1,2]"),
        (call(language, method, json!([[2, 5], 1, 2]), json!([1])), misfit.0, misfit.1),
        (call(language, lacking, json!([]), json!(1)), "RE", "`f`"),
        (call(language, exiting, json!([]), json!(1)), "RE", "ended before it returned"),
    ]);
}

#[test]
fn javascript() {
    if has("node") {
        let sources = [
            "const f = (...all) => { console.log(1); return all; };",
            "class Solution { f(a) { return a.map((x) => x / 2); } }",
            "function g() {}",
            "function f() { console.log(1); process.exit(0); }",
        ];
        takes_functions("javascript", sources, ("WA", "names 1 parameters, and is given 3"));
        expect(vec![(
            call("javascript", "export function* f() { yield 1; }", json!([]), json!([1])),
            "AC",
            "",
        )]);
    }
}

#[test]
fn java() {
    if has("javac") {
        let sources = [
            "package a.b;\npublic class Any { static Object[] f(List<int[]> a, String b, double c, boolean d, Map<String, Set<Integer>> e, long g) { return new Object[] {a, b, c, d, e, g}; } }",
            "class Solution { public double[] f(int[] a) { return Arrays.stream(a).mapToDouble(x -> f(x, 2)).toArray(); } private double f(int a, int b) { return 1.0 * a / b; } }",
            "class Solution {}",
            "class Solution { int f() { System.out.println(1); System.exit(0); return 1; } }",
        ];
        takes_functions("java", sources, ("RE", "takes 1 arguments, and is given 3"));
    }
}

#[test]
fn cpp() {
    let sources = [
        "#define int long long\nauto f(vector<vector<int>> &a, const string &b, double c, bool d, map<string, set<int>> e, int g) { return tuple(a, b, c, d, e, g); }\nsigned main() {}",
        "class Solution { double f(int a, int b) { return 1.0 * a / b; } public: vector<double> f(vector<int> &a) const { return {a[0] / 2.0, a[1] / 2.0}; } };",
        "struct Solution {};",
        "int f() { puts(\"1\"); exit(0); }",
    ];
    takes_functions("cpp", sources, ("RE", "`f` of 3 parameters"));
    let mut named_as_in_std =
        call("cpp", "int merge(int a) { return a; }", json!([5_000_000_000_u64]), json!(1));
    named_as_in_std["function"] = json!("merge");
    expect(vec![(named_as_in_std, "RE", "does not fit its type")]);
}

#[test]
fn another_language_is_a_row_of_the_table() {
    if has("ruby") {
        let dir = TestDir::new();
        let after = "\\nrequire 'json'\\nFile.write('returned.json', {function}(*JSON.parse($stdin.read)).to_json)";
        dir.manifest(&format!("function = 'add'\n[languages.ruby.function]\nafter = \"{after}\""));
        dir.write("cases/1.in", "\u{feff}1\r\n2\r\n\r\n").write("cases/1.out", "\u{feff}3.0\r\n");
        dir.write("a.rb", "def add(a, b) a + b end").judge("run sum a.rb").exits(0);
    }
}
