//! Leaper: reads `a,b,X` and draws the cells that an (a, b)-leaper named X reaches in one move.

use std::io;

fn main() {
    let input = io::read_to_string(io::stdin()).expect("cannot read the input");
    let fields: Vec<&str> = input.trim().split(',').collect();
    let a: i32 = fields[0].parse().expect("a is not a number");
    let b: i32 = fields[1].parse().expect("b is not a number");
    let piece = fields[2];

    // Rows and columns are counted from the piece, so the sign of each is only a direction.
    for row in -b..=b {
        for column in -b..=b {
            let away = (row.abs(), column.abs());
            // The centre comes first: a (0, 0)-leaper lands on itself.
            if away == (0, 0) {
                print!("{piece}");
            } else if away == (a, b) || away == (b, a) {
                print!("o");
            } else {
                print!(".");
            }
        }
        println!();
    }
}
