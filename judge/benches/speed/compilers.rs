//! A class of new sources on an empty cache, against the plain compiler.

use std::time::Instant;

use crate::bench::{Bench, median};

const SOURCES: usize = 24;
const ROUNDS: usize = 3;

/// Headers, and a use of them that leaves `sum` as it was.
#[rustfmt::skip]
const CPP_PARTS: [(&str, &str); 9] = [
    ("vector algorithm", "vector<long> v{a, b}; sort(v.begin(), v.end()); sum = v[0] + v[1];"),
    ("map", "map<long, long> m; m[a] += a; m[b] += b; sum = 0; for (auto [k, x] : m) sum += x;"),
    ("string", "string s = to_string(sum); sum = stol(s + \" \");"),
    ("vector", "vector<vector<long>> g(2); g[0].push_back(a); sum = g[0].back() + b;"),
    ("cmath", "sum = llround(sqrt(double(sum) * sum));"),
    ("set", "multiset<long> t{a, b}; sum = *t.begin() + *t.rbegin();"),
    ("algorithm", "sum = min(a, b) + max(a, b);"),
    ("queue", "priority_queue<long> q; q.push(sum); q.push(-1); sum = q.top();"),
    ("cstring iomanip", "long c; memcpy(&c, &sum, sizeof c); cout << setprecision(9); sum = c;"),
];

#[rustfmt::skip]
const JAVA_PARTS: [&str; 6] = [
    "List<Long> v = new ArrayList<>(List.of(a, b)); Collections.sort(v); sum = v.get(0) + v.get(1);",
    "Map<Long, Long> m = new HashMap<>(); m.put(a, sum); for (long x : m.values()) sum = x;",
    "long[] c = {a, b}; Arrays.sort(c); sum = c[0] + c[1];",
    "PriorityQueue<long[]> q = new PriorityQueue<>((x, y) -> Long.compare(x[0], y[0])); q.add(new long[] {sum}); sum = q.poll()[0];",
    "sum = Long.parseLong(new StringBuilder().append(sum).toString());",
    "sum = java.math.BigInteger.valueOf(a).add(java.math.BigInteger.valueOf(b)).longValue();",
];

/// Up to three of `count` parts, differently for each source.
fn parts_of(number: usize, count: usize) -> impl Iterator<Item = usize> {
    [number % 4, number % count, (number * 5 + number / count) % count].into_iter()
}

pub fn cpp() {
    let bench = Bench::new();
    for number in 0..SOURCES {
        let parts = || parts_of(number, CPP_PARTS.len()).map(|part| CPP_PARTS[part]);
        let mut headers: Vec<&str> = parts().flat_map(|part| part.0.split(' ')).collect();
        headers.sort_unstable();
        headers.dedup();
        headers.insert(number % 2, "iostream");
        let includes: String = headers.iter().map(|name| format!("#include <{name}>\n")).collect();
        let body: String = parts().map(|part| format!("{{ {} }}\n", part.1)).collect();
        bench.write(
            format!("class/{number}.cpp"),
            format!(
                "// Pupil {number}\n{includes}using namespace std;\nint main() {{\n\
                 long a, b; cin >> a >> b; long sum = a + b;\n{body}cout << sum << endl;\n}}\n"
            ),
        );
    }
    let plain = "for s in class/*; do g++ -std=gnu++20 -O2 $s -o a && ./a < cases/0.in; done";
    against_plain(&bench, "plain g++ -std=gnu++20 -O2, and one case", plain, 1);
    let cache_mib = || {
        let entries = walkdir::WalkDir::new(bench.path("cache")).into_iter().flatten();
        entries.map(|entry| entry.metadata().unwrap().len()).sum::<u64>() as f64 / 1048576.0
    };
    // A second class lets every header that is going to be precompiled be so.
    let judge = || bench.judge("run cases class -j 1", 0);
    let edit = "for s in class/*; do echo // >> $s; done";
    bench.shell(edit, 0);
    judge();
    bench.shell(edit, 0);
    let before = cache_mib();
    let [by_hand, judged] = [measure(|| bench.shell(plain, 0)), measure(judge)];
    let (clock, cpu) = (judged[0] / by_hand[0], judged[1] / by_hand[1]);
    println!(
        "{clock:5.2}x on the clock, {cpu:5.2}x of CPU time  as many more, with the headers stored"
    );
    let each = (cache_mib() - before) / SOURCES as f64;
    let cache = &bench.report("doctor")["cache"];
    println!(
        "each program adds {each:.2} MiB, so a GiB holds {:.0}; the cache is {cache}",
        1024.0 / each
    );
}

pub fn java() {
    let bench = Bench::new();
    for number in 0..SOURCES {
        let body: String = (parts_of(number, JAVA_PARTS.len()))
            .map(|part| format!("{{ {} }}\n", JAVA_PARTS[part]))
            .collect();
        bench.write(
            format!("class/{number}.java"),
            format!(
                "// Pupil {number}\nimport java.util.*;\nclass Main {{\n\
                 public static void main(String[] args) {{\nScanner in = new Scanner(System.in);\n\
                 long a = in.nextLong(), b = in.nextLong(), sum = a + b;\n\
                 {body}System.out.println(sum);\n}}\n}}\n"
            ),
        );
    }
    for jobs in [1, 2] {
        let one = "javac -d out/$0 $0 && java -cp out/$0 Main < cases/0.in";
        let plain = format!("ls class/* | xargs -n 1 -P {jobs} sh -c '{one}'");
        against_plain(&bench, "plain javac and java, and one case", &plain, jobs);
    }
}

fn against_plain(bench: &Bench, name: &str, script: &str, jobs: u32) {
    bench.write_sums("cases", 1);
    let line = &format!("run cases class -j {jobs}");
    let round = |_| {
        _ = std::fs::remove_dir_all(bench.path("cache"));
        [measure(|| bench.shell(script, 0)), measure(|| bench.judge(line, 0))]
    };
    let rounds: Vec<[[f64; 2]; 2]> = (0..ROUNDS).map(round).collect();
    let judged = format!("judge run -j {jobs} of {SOURCES} new sources, with an empty cache");
    for (side, name) in [name, &judged].into_iter().enumerate() {
        let [clock, cpu] = [0, 1].map(|kind| {
            let ratio = median(rounds.iter().map(|round| round[side][kind] / round[0][kind]));
            format!("{ratio:5.2}x {:5.1} s", median(rounds.iter().map(|round| round[side][kind])))
        });
        println!("{clock} on the clock, {cpu} of CPU time  {name}");
    }
}

/// Seconds on the clock, and of CPU time in all the processes that the work started.
fn measure(work: impl FnOnce()) -> [f64; 2] {
    let children_cpu = || {
        let stat = std::fs::read_to_string("/proc/self/stat").unwrap();
        // `cutime` and `cstime`, counted from the field after the program's name.
        let fields = stat.rsplit(") ").next().unwrap().split(' ').skip(13).take(2);
        let ticks: f64 = fields.map(|field| field.parse::<f64>().unwrap()).sum();
        ticks / rustix::param::clock_ticks_per_second() as f64
    };
    let (started, before) = (Instant::now(), children_cpu());
    work();
    [started.elapsed().as_secs_f64(), children_cpu() - before]
}
