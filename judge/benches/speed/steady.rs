//! Whether verdicts hold at joc14's limits, on a quiet machine and a busy one.

use std::path::Path;
use std::process::Child;

use crate::bench::{Bench, median};

const TIERS: [&str; 2] = ["namespaces", "landlock"];
/// Ends by itself, should the benchmark be killed.
pub const SPIN: &str = "#include <unistd.h>\nint main(void) { alarm(300); for (;;) {} }";

struct Load(Vec<Child>);

impl Drop for Load {
    fn drop(&mut self) {
        for spinner in &mut self.0 {
            _ = spinner.kill();
            _ = spinner.wait();
        }
    }
}

fn cpu_times(result: &serde_json::Value) -> impl Iterator<Item = f64> {
    result["cases"].as_array().unwrap().iter().map(|case| case["cpu_ms"].as_f64().unwrap())
}

pub fn busy_machine() {
    let bench = Bench::new();
    bench.write("spin.c", SPIN);
    bench.shell("gcc spin.c -o spin", 0);
    let spinners = 2 * std::thread::available_parallelism().unwrap().get();
    let _load = Load(
        (0..spinners).map(|_| bench.command(bench.path("spin"), "").spawn().unwrap()).collect(),
    );
    let repository = Path::new(env!("CARGO_MANIFEST_DIR")).parent().unwrap();
    for tier in TIERS {
        let (mut runs, mut worst) = (0, 0.0);
        while runs < 1000 {
            let line = format!(
                "-C {repository:?} run joc14 solutions/joc14/joc14.rs --no-cache --sandbox {tier}"
            );
            let result = &bench.report(&line)["results"][0];
            assert_eq!(result["verdict"], "AC", "{result}");
            runs += cpu_times(result).count();
            worst = cpu_times(result).fold(worst, f64::max);
        }
        println!(
            "{tier}: {runs} runs beside {spinners} busy processes, all AC; the slowest took {worst} ms"
        );
    }
}

pub fn overshoot() {
    let bench = Bench::new();
    bench.write_sums("cases", 100);
    bench.write("spin.c", SPIN);
    for tier in TIERS {
        let result = &bench
            .report(&format!("run cases spin.c --time-limit 0.1 --no-cache --sandbox {tier}"))["results"]
            [0];
        let (usual, worst) =
            (median(cpu_times(result)) - 200.0, cpu_times(result).fold(0.0, f64::max) - 200.0);
        println!(
            "{tier}: 100 spinning runs went past the end of overtime by {usual:.1} ms (median), {worst:.1} ms at worst"
        );
    }
}
