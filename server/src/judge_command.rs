//! The `judge` command, as the wheel has it.

mod name_lookup;

fn main() -> std::process::ExitCode {
    name_lookup::avoid_plugins();
    judge::main()
}
