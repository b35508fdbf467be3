//! The judge's costs, each as a ratio to plainer work in the same run. docs/speed.md has the figures.
//!
//! `cargo bench -p judge` runs all; `cargo bench -p judge -- tiny output` runs those named.

mod bench;
mod compilers;
mod contest;
mod dialogue;
mod large;
mod python;
mod service;
mod small;
mod steady;
mod stream;

fn main() {
    let wanted: Vec<String> =
        std::env::args().skip(1).filter(|word| !word.starts_with('-')).collect();
    let parts: &[(&str, fn())] = &[
        ("tiny", small::tiny_cases),
        ("python", python::small_cases),
        ("stream", stream::new_programs),
        ("run_code", stream::through_run_code),
        ("others", small::other_graders),
        ("header", small::precompiled_header),
        ("cpp", compilers::cpp),
        ("java", compilers::java),
        ("output", large::large_output),
        ("growth", large::growth),
        ("input", contest::large_input),
        ("cache", contest::full_cache),
        ("contest", contest::contest_problem),
        ("dialogue", dialogue::round_trips),
        ("calls", dialogue::calls),
        ("batch", service::batch_request),
        ("stored", service::stored_problem),
        ("server", service::server_throughput),
        ("neighbours", service::beside_long_submissions),
        ("looping", service::looping_programs),
        ("endurance", service::server_endurance),
        ("busy", steady::busy_machine),
        ("overshoot", steady::overshoot),
    ];
    for (name, run) in parts {
        if wanted.is_empty() || wanted.iter().any(|word| word == name) {
            println!("\n[{name}]");
            run();
        }
    }
}
