//! The i256 reference in live mode, run in a pseudo-terminal and watched through a terminal emulator.

use crate::i256::colour_after_pick;
use crate::program::{I256, run};
use pty_process::Size;
use pty_process::blocking::Pty;
use rustix::event::{PollFd, PollFlags, Timespec, poll};
use rustix::process::{Pid, Signal, kill_process};
use rustix::termios::{LocalModes, tcgetattr};
use std::fs;
use std::io::{Read, Write};
use std::process::{Child, Command};
use std::time::{Duration, Instant};
use vt100::Color;

const CREAM: Color = Color::Idx(230);
const NAVY: Color = Color::Idx(24);
const PROMPT: &str = "$ i256";

struct Live {
    pty: Pty,
    child: Child,
    terminal: vt100::Parser,
    /// Half blocks written that changed the screen, and that did not.
    useful: usize,
    wasted: usize,
}

impl Live {
    fn start(side: usize, radius: usize, lines: u16, width: u16) -> Live {
        let (pty, pts) = pty_process::blocking::open().unwrap();
        pty.resize(Size::new(lines, width)).unwrap();
        let command = pty_process::blocking::Command::new(I256.reference).env("JUDGE_SEED", "1");
        let child = command.args([side.to_string(), radius.to_string()]).spawn(pts).unwrap();
        let mut terminal =
            vt100::Parser::new(lines.try_into().unwrap(), width.try_into().unwrap(), 0);
        terminal.process(PROMPT.as_bytes());
        let mut live = Live { pty, child, terminal, useful: 0, wasted: 0 };
        live.watch_until(|screen| screen.contents().contains("quits."));
        live
    }

    fn has_output_within(&self, seconds: i64) -> bool {
        let timeout = Timespec { tv_sec: seconds, tv_nsec: 0 };
        poll(&mut [PollFd::new(&self.pty, PollFlags::IN)], Some(&timeout)).unwrap() > 0
    }

    /// Reads a byte at a time, so that it stops at the very moment the screen is as wanted.
    fn watch_until(&mut self, wanted: impl Fn(&vt100::Screen) -> bool) {
        let deadline = Instant::now() + Duration::from_secs(120);
        loop {
            assert!(
                Instant::now() < deadline && self.has_output_within(60),
                "the screen never got there"
            );
            let mut byte = [0];
            self.pty.read_exact(&mut byte).unwrap();
            let (line, column) = self.terminal.screen().cursor_position();
            let before = self.terminal.screen().cell(line, column).cloned();
            self.terminal.process(&byte);
            if "▀".as_bytes().ends_with(&byte) {
                let unchanged = self.terminal.screen().cell(line, column) == before.as_ref();
                *(if unchanged { &mut self.wasted } else { &mut self.useful }) += 1;
            } else if b".hl".contains(&byte[0]) && wanted(self.terminal.screen()) {
                // These bytes end a caption and a change of mode.
                return;
            }
        }
    }

    /// The square of colours on the screen, two rows to a line.
    fn picture(&self) -> Vec<Vec<bool>> {
        let screen = self.terminal.screen();
        let (lines, width) = screen.size();
        let mut rows = Vec::new();
        for line in 0..lines.get() {
            let cells = (0..width.get()).map(|column| screen.cell(line, column).unwrap());
            let halves = cells
                .filter(|cell| cell.contents() == "▀")
                .map(|cell| (cell.fgcolor(), cell.bgcolor()));
            let (upper, lower): (Vec<Color>, Vec<Color>) = halves.unzip();
            rows.extend(
                [upper, lower]
                    .into_iter()
                    .filter(|row| row.iter().any(|&colour| colour != Color::Default)),
            );
        }
        assert!(rows.iter().all(|row| row.len() == rows.len()), "the picture is not square");
        assert!(rows.iter().flatten().all(|colour| [CREAM, NAVY].contains(colour)));
        rows.iter().map(|row| row.iter().map(|&colour| colour == NAVY).collect()).collect()
    }

    fn echoes(&self) -> bool {
        tcgetattr(&self.pty).unwrap().local_modes.contains(LocalModes::ECHO)
    }

    /// User and system time so far, in hundredths of a second.
    fn cpu_ticks(&self) -> u64 {
        let stat = fs::read_to_string(format!("/proc/{}/stat", self.child.id())).unwrap();
        stat.split(' ').skip(13).take(2).map(|ticks| ticks.parse::<u64>().unwrap()).sum()
    }
}

impl Drop for Live {
    fn drop(&mut self) {
        self.child.kill().unwrap();
        self.child.wait().unwrap();
    }
}

fn share_of_equal_neighbours(grid: &[Vec<bool>]) -> f64 {
    let equal =
        grid.iter().flat_map(|row| row.windows(2)).filter(|pair| pair[0] == pair[1]).count();
    equal as f64 / (grid.len() * (grid.len() - 1)) as f64
}

#[test]
fn spots_form_by_small_changes_and_then_it_idles() {
    let mut live = Live::start(31, 1, 24, 80);
    let start = live.picture();
    assert_eq!(start.len(), 31);
    assert!(share_of_equal_neighbours(&start) < 0.6);
    let first_picture = live.useful;

    // The new caption overwrites one that ends alike, so only the cursor shows that all of it has come.
    let caption = "Settled. Ctrl-C quits.";
    live.watch_until(|screen| {
        screen.contents().contains(caption) && screen.cursor_position().1 == caption.len() as u16
    });
    let end = live.picture();
    assert!(share_of_equal_neighbours(&end) > 0.75);
    for (row, column) in (0..31).flat_map(|row| (0..31).map(move |column| (row, column))) {
        assert_eq!(
            colour_after_pick(&end, 1, row, column),
            end[row][column],
            "{row} {column} can still change"
        );
    }
    // Clearing the screen would make a whole picture count as useful again, hence the upper bound.
    assert!(
        (1..2 * first_picture).contains(&(live.useful - first_picture)),
        "{} blocks",
        live.useful
    );
    assert_eq!(live.wasted, 0);

    let ticks = live.cpu_ticks();
    assert!(!live.has_output_within(1), "it wrote after settling");
    assert!(live.cpu_ticks() - ticks < 5, "it worked after settling");
    assert!(live.child.try_wait().unwrap().is_none(), "it quit unasked");
}

#[test]
fn a_large_grid_is_scaled_to_the_terminal() {
    for (lines, width, side) in [(24, 80, 46), (40, 25, 25)] {
        assert_eq!(Live::start(500, 4, lines, width).picture().len(), side);
    }
}

#[test]
fn the_picture_follows_a_resized_terminal() {
    let mut live = Live::start(40, 2, 11, 80);
    assert_eq!(live.picture().len(), 20);
    live.terminal.screen_mut().set_size(30.try_into().unwrap(), 80.try_into().unwrap());
    live.pty.resize(Size::new(30, 80)).unwrap();
    live.watch_until(|screen| {
        screen.contents().lines().nth(20).is_some_and(|line| line.contains("quits."))
    });
    assert_eq!(live.picture().len(), 40);
}

#[test]
fn the_terminal_is_restored_however_it_is_stopped() {
    let stops: [fn(&mut Live); 3] = [
        |live| live.pty.write_all(b"\x03").unwrap(),
        |live| live.pty.write_all(b"\x1a").unwrap(),
        |live| kill_process(Pid::from_child(&live.child), Signal::TERM).unwrap(),
    ];
    for stop in stops {
        let mut live = Live::start(20, 1, 24, 80);
        assert!(
            live.terminal.screen().alternate_screen()
                && live.terminal.screen().hide_cursor()
                && !live.echoes()
        );
        stop(&mut live);
        live.watch_until(|screen| !screen.alternate_screen());
        assert!(live.child.wait().unwrap().success());

        let screen = live.terminal.screen();
        assert_eq!(screen.contents(), PROMPT);
        assert_eq!((screen.fgcolor(), screen.bgcolor()), (Color::Default, Color::Default));
        assert!(!screen.hide_cursor() && live.echoes());
    }
}

#[test]
fn bad_arguments_get_a_usage_line() {
    for arguments in ["50", "50 1 1", "9 1", "501 1", "50 0", "50 5", "fifty 1", "--help"] {
        let output = run(Command::new(I256.reference).args(arguments.split(' ')), "");
        assert_eq!(output.status.code(), Some(2), "{arguments}");
        assert!(
            output.stderr.starts_with(b"usage: i256 M K") && output.stdout.is_empty(),
            "{arguments}"
        );
    }
}

#[test]
fn live_mode_refuses_a_pipe() {
    let output = run(Command::new(I256.reference).args(["50", "1"]), "");
    assert_eq!(output.status.code(), Some(1));
    assert!(String::from_utf8_lossy(&output.stderr).contains("needs a terminal"));
}
