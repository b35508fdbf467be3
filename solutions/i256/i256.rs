//! I. 256: spots that form by majority rule.
//! With no arguments it reads `M K T` and writes a trace; `i256 M K` shows the spots live.

use std::collections::hash_map::{DefaultHasher, RandomState};
use std::hash::{BuildHasher, Hash, Hasher};
use std::io::{self, BufWriter, Write};
use std::ops::Range;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Duration;
use std::{env, process, thread};

const USAGE: &str =
    "usage: i256 M K  (side M from 10 to 500, radius K from 1 to 4), or i256 with M K T as input";

fn main() {
    let arguments: Vec<Option<usize>> =
        env::args_os().skip(1).map(|word| word.to_str()?.parse().ok()).collect();
    let result = match arguments[..] {
        [] => write_trace(),
        [Some(side @ 10..=500), Some(radius @ 1..=4)] => show_live(Grid::new(side, radius)),
        _ => {
            eprintln!("{USAGE}");
            process::exit(2);
        }
    };
    if let Err(error) = result {
        eprintln!("i256: {error}");
        process::exit(1);
    }
}

// ---- The rule ----

struct Grid {
    side: usize,
    radius: usize,
    /// Each cell's colour, 0 or 1, so that a sum counts the cells of colour 1.
    cells: Vec<Vec<u8>>,
    random: Random,
}

impl Grid {
    fn new(side: usize, radius: usize) -> Grid {
        let mut random = Random::new();
        let cells = (0..side).map(|_| (0..side).map(|_| random.below(2) as u8).collect()).collect();
        Grid { side, radius, cells, random }
    }

    /// Recolours one random cell, and returns its row and column.
    fn step(&mut self) -> (usize, usize) {
        let (row, column) = (self.random.below(self.side), self.random.below(self.side));
        self.cells[row][column] = self.majority(row, column);
        (row, column)
    }

    /// The colour of most of the cell's neighbours, or its own on a tie.
    fn majority(&self, row: usize, column: usize) -> u8 {
        let own = self.cells[row][column];
        let (rows, columns) = (self.around(row), self.around(column));
        let neighbours = rows.len() * columns.len() - 1;
        let in_square: u8 = self.cells[rows].iter().flat_map(|cells| &cells[columns.clone()]).sum();
        let ones = usize::from(in_square - own);
        if 2 * ones == neighbours { own } else { u8::from(2 * ones > neighbours) }
    }

    /// The rows, or columns, within the radius of this one, cut off at the edges.
    fn around(&self, centre: usize) -> Range<usize> {
        centre.saturating_sub(self.radius)..self.side.min(centre + self.radius + 1)
    }

    fn can_change(&self) -> bool {
        (0..self.side).any(|row| {
            (0..self.side).any(|column| self.majority(row, column) != self.cells[row][column])
        })
    }
}

/// The SplitMix64 generator.
struct Random(u64);

impl Random {
    fn new() -> Random {
        // The standard library keys each `RandomState` from the system's own randomness.
        let mut hasher = RandomState::new().build_hasher();
        if let Some(seed) = env::var_os("JUDGE_SEED") {
            hasher = DefaultHasher::new();
            seed.hash(&mut hasher);
        }
        Random(hasher.finish())
    }

    fn below(&mut self, bound: usize) -> usize {
        self.0 = self.0.wrapping_add(0x9e37_79b9_7f4a_7c15);
        let bits = (self.0 ^ (self.0 >> 30)).wrapping_mul(0xbf58_476d_1ce4_e5b9);
        let bits = (bits ^ (bits >> 27)).wrapping_mul(0x94d0_49bb_1331_11eb);
        ((bits ^ (bits >> 31)) % bound as u64) as usize
    }
}

// ---- Judged mode ----

const SYMBOLS: [char; 2] = ['.', '#'];

fn write_trace() -> io::Result<()> {
    let input = io::read_to_string(io::stdin())?;
    let numbers: Vec<Option<usize>> =
        input.split_whitespace().map(|word| word.parse().ok()).collect();
    let [Some(side @ 10..=500), Some(radius @ 1..=4), Some(steps)] = numbers[..] else {
        return Err(io::Error::other(
            "the input must be M K T, with M from 10 to 500 and K from 1 to 4",
        ));
    };

    let mut grid = Grid::new(side, radius);
    let mut out = BufWriter::with_capacity(1 << 16, io::stdout().lock());
    write_grid(&mut out, &grid)?;
    for _ in 0..steps {
        let (row, column) = grid.step();
        writeln!(
            out,
            "{} {} {}",
            row + 1,
            column + 1,
            SYMBOLS[usize::from(grid.cells[row][column])]
        )?;
    }
    write_grid(&mut out, &grid)?;
    out.flush()
}

fn write_grid(out: &mut impl Write, grid: &Grid) -> io::Result<()> {
    for row in &grid.cells {
        let line: String = row.iter().map(|&colour| SYMBOLS[usize::from(colour)]).collect();
        writeln!(out, "{line}")?;
    }
    Ok(())
}

// ---- Live mode ----

const FRAMES_PER_SECOND: usize = 30;
/// Cream and navy, in the terminal's palette of 256.
const PALETTE: [u8; 2] = [230, 24];

fn show_live(mut grid: Grid) -> io::Result<()> {
    let _terminal = Terminal::enter()?;
    let mut screen = Screen::default();
    let mut frame = 0;
    let mut growing = true;
    while !STOPPED.load(Ordering::Relaxed) {
        screen.draw(
            &grid,
            if growing { "Growing. Ctrl-C quits." } else { "Settled. Ctrl-C quits." },
        )?;
        thread::sleep(Duration::from_secs(1) / if growing { FRAMES_PER_SECOND as u32 } else { 5 });
        if growing {
            // Changes grow rare, so the pace rises from half a pick to eight picks a cell each second.
            let pace = (1 + frame / FRAMES_PER_SECOND).min(16);
            for _ in 0..pace * grid.side * grid.side / (2 * FRAMES_PER_SECOND) {
                grid.step();
            }
            growing = grid.can_change();
            frame += 1;
        }
    }
    Ok(())
}

/// What the terminal shows now, so that `draw` writes only what differs from it.
#[derive(Default)]
struct Screen {
    size: (usize, usize),
    /// The upper and lower colour of each character. An odd side leaves the last line no lower half.
    blocks: Vec<Option<(u8, Option<u8>)>>,
    caption: &'static str,
}

impl Screen {
    fn draw(&mut self, grid: &Grid, caption: &'static str) -> io::Result<()> {
        let mut out = Vec::new();
        let (lines, width) = terminal_size();
        // A character holds two cells and the caption takes a line. A larger grid is sampled evenly.
        let side = grid.side.min(width).min(2 * (lines - 1));
        let colour = |y: usize, x: usize| {
            PALETTE[usize::from(grid.cells[y * grid.side / side][x * grid.side / side])]
        };

        if self.size != (lines, width) {
            *self = Screen {
                size: (lines, width),
                blocks: vec![None; side.div_ceil(2) * side],
                caption: "",
            };
            write!(out, "\x1b[0m\x1b[2J")?;
        }
        for (index, shown) in self.blocks.iter_mut().enumerate() {
            let (line, x) = (index / side, index % side);
            let upper = colour(2 * line, x);
            let lower = (2 * line + 1 < side).then(|| colour(2 * line + 1, x));
            if *shown != Some((upper, lower)) {
                *shown = Some((upper, lower));
                write!(out, "\x1b[{};{}H\x1b[38;5;{upper}m", line + 1, x + 1)?;
                match lower {
                    Some(lower) => write!(out, "\x1b[48;5;{lower}m▀")?,
                    None => write!(out, "\x1b[49m▀")?,
                }
            }
        }
        if self.caption != caption {
            self.caption = caption;
            write!(out, "\x1b[0m\x1b[{};1H{caption:.width$}", side.div_ceil(2) + 1)?;
        }
        io::stdout().write_all(&out)?;
        io::stdout().flush()
    }
}

// ---- The terminal: what the standard library lacks, with Linux's numbers ----

/// Room for C's `struct termios`, whose fourth word holds the echo flag.
type Modes = [u32; 32];

unsafe extern "C" {
    fn signal(number: i32, handler: extern "C" fn(i32)) -> usize;
    fn ioctl(file: i32, request: usize, ...) -> i32;
    fn tcgetattr(file: i32, modes: *mut Modes) -> i32;
    fn tcsetattr(file: i32, when: i32, modes: *const Modes) -> i32;
}

const STDOUT: i32 = 1;
const TIOCGWINSZ: usize = 0x5413;
const TCSAFLUSH: i32 = 2;
const ECHO: u32 = 8;
/// A hang-up, Ctrl-C, Ctrl-\, `kill`, and Ctrl-Z, which would leave the shell without its cursor.
const STOP_SIGNALS: [i32; 5] = [1, 2, 3, 15, 20];

static STOPPED: AtomicBool = AtomicBool::new(false);

extern "C" fn stop(_signal: i32) {
    STOPPED.store(true, Ordering::Relaxed);
}

/// Holds the terminal on its alternate screen, with no cursor or echo, until dropped.
struct Terminal(Modes);

impl Terminal {
    fn enter() -> io::Result<Terminal> {
        let mut modes = [0; 32];
        // SAFETY: `stop` only sets an atomic, and `Modes` is larger than a `termios`.
        unsafe {
            for number in STOP_SIGNALS {
                signal(number, stop);
            }
            if tcgetattr(STDOUT, &mut modes) != 0 {
                return Err(io::Error::other("live mode needs a terminal as its output"));
            }
            let mut silent = modes;
            silent[3] &= !ECHO;
            tcsetattr(STDOUT, TCSAFLUSH, &silent);
        }
        print!("\x1b[?1049h\x1b[?25l");
        Ok(Terminal(modes))
    }
}

impl Drop for Terminal {
    fn drop(&mut self) {
        // This fails only if the terminal is gone, and then there is nothing to restore.
        let _ = io::stdout()
            .write_all(b"\x1b[0m\x1b[?25h\x1b[?1049l")
            .and_then(|()| io::stdout().flush());
        // SAFETY: these are the modes that `tcgetattr` gave.
        unsafe { tcsetattr(STDOUT, TCSAFLUSH, &self.0) };
    }
}

/// Lines and columns; 24 by 80 if the terminal does not say.
fn terminal_size() -> (usize, usize) {
    let mut size = [0u16; 4];
    // SAFETY: the request fills in a `winsize`, which is four 16-bit numbers.
    unsafe { ioctl(STDOUT, TIOCGWINSZ, size.as_mut_ptr()) };
    if size[..2].contains(&0) { (24, 80) } else { (size[0].into(), size[1].into()) }
}
