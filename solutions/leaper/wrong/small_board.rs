//! Runtime error: the board has room for a side of 2b, not 2b + 1, so b = 7 indexes past its end.

const SIDE: usize = 2 * 7;

fn main() {
    let mut line = String::new();
    std::io::stdin().read_line(&mut line).unwrap();
    let line = line.as_bytes();
    let (a, b) = (usize::from(line[0] - b'0'), usize::from(line[2] - b'0'));

    let mut board = [['.'; SIDE]; SIDE];
    for near in [b - a, b + a] {
        for far in [0, 2 * b] {
            board[near][far] = 'o';
            board[far][near] = 'o';
        }
    }
    board[b][b] = char::from(line[4]);
    for row in &board[..=2 * b] {
        println!("{}", row[..=2 * b].iter().collect::<String>());
    }
}
