//! Turns one output into one draw: the share of side-by-side cells that have the same colour.
//! The argument is the input file, and the output comes on standard input.

use std::io::Read;
use std::process::ExitCode;

fn main() -> ExitCode {
    let path = std::env::args().nth(1).expect("the judge names the input file");
    let input = std::fs::read_to_string(path).expect("the input is text");
    let mut numbers = input.trim_start_matches('\u{feff}').split_whitespace();
    let size: usize = numbers.next().and_then(|m| m.parse().ok()).expect("the input starts with M");

    let mut output = Vec::new();
    std::io::stdin().read_to_end(&mut output).expect("the output is readable");
    let lines = output.trim_ascii_end().split(|&byte| byte == b'\n');
    let grid: Vec<_> = lines.map(<[u8]>::trim_ascii_end).take(size + 1).collect();
    let valid = |row: &&[u8]| row.len() == size && row.iter().all(|cell| b".#".contains(cell));
    if grid.len() != size || !grid.iter().all(valid) {
        eprintln!("expected {size} lines of {size} characters, each '.' or '#'");
        return ExitCode::FAILURE;
    }

    let mut equal = 0;
    for line in 0..size {
        for at in 1..size {
            equal += usize::from(grid[line][at] == grid[line][at - 1]);
            equal += usize::from(grid[at][line] == grid[at - 1][line]);
        }
    }
    println!("{:.4}", equal as f64 / (2 * size * (size - 1)) as f64);
    ExitCode::SUCCESS
}
