//! Joc14: plays Ulam's symmetry game from `joc14.in` and writes every grid to `joc14.out`.

use std::fs;

const EMPTY: char = '.';
const LETTER: char = 'o';
const STAR: char = '*';

/// Rows of cells, both counted from 0.
type Grid = Vec<Vec<char>>;

fn main() {
    let input = fs::read_to_string("joc14.in").expect("cannot read joc14.in");
    let numbers: Vec<usize> =
        input.split_whitespace().map(|word| word.parse().expect("not a number")).collect();

    // The second number only says how many pairs follow it.
    let side = numbers[0];
    let mut grid = vec![vec![EMPTY; side]; side];
    for start in numbers[2..].chunks(2) {
        grid[start[0] - 1][start[1] - 1] = LETTER;
    }

    let mut pictures = vec![picture(&grid)];
    while !letter_on_border(&grid) {
        grid = step(&grid);
        pictures.push(picture(&grid));
    }
    fs::write("joc14.out", pictures.join("\n")).expect("cannot write joc14.out");
}

/// All cells change at once, so this reads only the old grid and writes only the new one.
fn step(old: &Grid) -> Grid {
    let mut new = old.clone();
    for (row, cells) in new.iter_mut().enumerate() {
        for (column, cell) in cells.iter_mut().enumerate() {
            *cell = match *cell {
                EMPTY if occupied_neighbours(old, row, column) == 1 => LETTER,
                LETTER => STAR,
                _ => EMPTY,
            };
        }
    }
    new
}

fn occupied_neighbours(grid: &Grid, row: usize, column: usize) -> usize {
    // Going back from 0 wraps to a huge index, which `get` finds to be off the grid.
    let (up, left) = (row.wrapping_sub(1), column.wrapping_sub(1));
    let sides = [(up, column), (row + 1, column), (row, left), (row, column + 1)];
    sides.iter().filter_map(|&(r, c)| grid.get(r)?.get(c)).filter(|&&cell| cell != EMPTY).count()
}

fn letter_on_border(grid: &Grid) -> bool {
    let last = grid.len() - 1;
    grid[0].contains(&LETTER)
        || grid[last].contains(&LETTER)
        || grid.iter().any(|row| [row[0], row[last]].contains(&LETTER))
}

fn picture(grid: &Grid) -> String {
    grid.iter().flat_map(|row| row.iter().chain(&['\n'])).collect()
}
