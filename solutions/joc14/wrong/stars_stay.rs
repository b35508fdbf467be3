//! Wrong answer: a star is never cleared, so the figure fills in behind its front.

use std::fs;

fn main() {
    let input = fs::read_to_string("joc14.in").unwrap();
    let numbers: Vec<usize> = input.split_whitespace().map(|word| word.parse().unwrap()).collect();
    let n = numbers[0];
    let mut grid = [['.'; 52]; 52];
    let mut over = false;
    let on_border = |r: usize, c: usize| r == 1 || r == n || c == 1 || c == n;
    for start in numbers[2..].chunks(2) {
        grid[start[0]][start[1]] = 'o';
        over |= on_border(start[0], start[1]);
    }

    let mut output = String::new();
    loop {
        for row in &grid[1..=n] {
            output.extend(&row[1..=n]);
            output.push('\n');
        }
        if over {
            break;
        }
        output.push('\n');
        let old = grid;
        for r in 1..=n {
            for c in 1..=n {
                let around = [old[r - 1][c], old[r + 1][c], old[r][c - 1], old[r][c + 1]];
                if old[r][c] != '.' {
                    grid[r][c] = '*';
                } else if around.iter().filter(|&&cell| cell != '.').count() == 1 {
                    grid[r][c] = 'o';
                    over |= on_border(r, c);
                }
            }
        }
    }
    fs::write("joc14.out", output).unwrap();
}
