//! Memory limit exceeded: makes room for n² grids, to be safe, where 25 would do. For n = 50 that is 26 MiB.

use std::fs;

fn main() {
    let input = fs::read_to_string("joc14.in").unwrap();
    let mut numbers = input.split_whitespace().map(|word| word.parse::<usize>().unwrap());
    let mut next = || numbers.next().unwrap();
    let n = next();
    let mut grids = vec![[['.'; 52]; 52]; n * n];
    for _ in 0..next() {
        let (r, c) = (next(), next());
        grids[0][r][c] = 'o';
    }

    let mut last = 0;
    while (1..=n)
        .all(|i| [(1, i), (n, i), (i, 1), (i, n)].iter().all(|&(r, c)| grids[last][r][c] != 'o'))
    {
        let old = grids[last];
        last += 1;
        for (r, c) in (1..=n).flat_map(|r| (1..=n).map(move |c| (r, c))) {
            let sides = [old[r - 1][c], old[r + 1][c], old[r][c - 1], old[r][c + 1]];
            grids[last][r][c] = match (old[r][c], sides.iter().filter(|&&side| side != '.').count())
            {
                ('.', 1) => 'o',
                ('o', _) => '*',
                _ => '.',
            };
        }
    }

    let line = |row: &[char; 52]| row[1..=n].iter().collect::<String>() + "\n";
    let pictures: Vec<String> =
        grids[..=last].iter().map(|grid| grid[1..=n].iter().map(line).collect()).collect();
    fs::write("joc14.out", pictures.join("\n")).unwrap();
}
