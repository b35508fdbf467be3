//! A plain spots program, with one fault or none. It shares no logic with the checker.

use std::io::Write;

use crate::checker::chance::tests::Dice;
use crate::checker::spots::case::Case;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Fault {
    None,
    /// The chance of `#`.
    Coin(f64),
    BlankRow,
    TiltedGrid,
    Clumps,
    CopiedRow,
    CopiedColumn,
    Transposed,
    Mirrored,
    Period(usize),
    LastColumnUnpicked,
    HalfWeightEdges,
    FavouriteCell,
    /// The chance that a pick is in the upper half.
    UpperHalf(f64),
    UpperTriangle,
    RowSweep,
    Walk,
    RowIsColumn,
    ColumnBecomesRow,
    ShuffledOrder,
    PrefersChanges,
    PrefersHashes,
    Wrapped,
    CountsItself,
    TieFlips,
    IgnoresRadius,
    /// The chance that a step gives the other colour.
    Slips(f64),
    WrongStep(usize),
}

struct Model {
    case: Case,
    fault: Fault,
    dice: Dice,
    cells: Vec<bool>,
}

pub fn trace(case: Case, fault: Fault, seed: u64) -> Vec<u8> {
    let mut model = Model { case, fault, dice: Dice(seed), cells: Vec::new() };
    for cell in 0..case.size.pow(2) {
        let colour = model.first_colour(cell / case.size, cell % case.size);
        model.cells.push(colour);
    }
    let (mut out, mut pick) = (model.picture(), (0, 0));
    let order = Dice(!seed).shuffled(case.size.pow(2));
    for step in 0..case.steps {
        pick = model.pick(step, pick, &order);
        let slip = matches!(fault, Fault::Slips(chance) if model.dice.unit() < chance);
        let colour = model.next_colour(pick) ^ (slip || fault == Fault::WrongStep(step + 1));
        model.cells[pick.0 * case.size + pick.1] = colour;
        writeln!(out, "{} {} {}", pick.0 + 1, pick.1 + 1, if colour { '#' } else { '.' }).unwrap();
    }
    out.extend(model.picture());
    out
}

impl Model {
    fn at(&self, (row, column): (usize, usize)) -> bool {
        self.cells[row * self.case.size + column]
    }

    fn picture(&self) -> Vec<u8> {
        let rows = self.cells.chunks(self.case.size);
        rows.flat_map(|row| row.iter().map(|&cell| b".#"[usize::from(cell)]).chain(*b"\n"))
            .collect()
    }

    fn first_colour(&mut self, row: usize, column: usize) -> bool {
        let (size, toss) = (self.case.size, self.dice.unit());
        match self.fault {
            Fault::Coin(chance) => toss < chance,
            Fault::BlankRow if row == size - 1 => false,
            Fault::TiltedGrid => toss < if row < size / 2 { 0.55 } else { 0.45 },
            Fault::Clumps if column > 0 && self.dice.unit() < 0.2 => self.at((row, column - 1)),
            Fault::CopiedRow if row == 30 => self.at((6, column)),
            Fault::CopiedColumn if column == 30 => self.at((row, 6)),
            Fault::Transposed if column < row => self.at((column, row)),
            Fault::Mirrored if 2 * column >= size => self.at((row, size - 1 - column)),
            Fault::Period(period) if self.cells.len() >= period => {
                self.cells[self.cells.len() - period]
            }
            _ => toss < 0.5,
        }
    }

    fn any_cell(&mut self) -> (usize, usize) {
        (self.dice.below(self.case.size), self.dice.below(self.case.size))
    }

    fn pick(&mut self, step: usize, last: (usize, usize), order: &[usize]) -> (usize, usize) {
        let (size, (row, column), toss) = (self.case.size, self.any_cell(), self.dice.unit());
        match self.fault {
            Fault::LastColumnUnpicked => (row, self.dice.below(size - 1)),
            Fault::HalfWeightEdges => ((toss * (size - 1) as f64).round() as usize, column),
            Fault::FavouriteCell if toss < 0.001 => (6, 8),
            Fault::UpperHalf(chance) if toss < (chance - 0.5) * 2.0 => (row / 2, column),
            Fault::UpperTriangle => (row.min(column), row.max(column)),
            Fault::RowSweep => (step % size, column),
            Fault::Walk if toss < 0.01 => ((last.0 + 1) % size, (last.1 + 2) % size),
            Fault::RowIsColumn => (row, row),
            Fault::ColumnBecomesRow => (last.1, column),
            Fault::ShuffledOrder if step < order.len() => (order[step] / size, order[step] % size),
            Fault::PrefersChanges if self.next_colour((row, column)) == self.at((row, column)) => {
                self.any_cell()
            }
            Fault::PrefersHashes if toss < 0.2 && !self.at((row, column)) => self.any_cell(),
            _ => (row, column),
        }
    }

    fn next_colour(&self, (row, column): (usize, usize)) -> bool {
        let (size, own) = (self.case.size, self.at((row, column)));
        let radius = if self.fault == Fault::IgnoresRadius { 1 } else { self.case.radius };
        let vote = |colour: bool| if colour { 1 } else { -1 };
        let mut votes = 0;
        if self.fault == Fault::Wrapped {
            let span = |at| (at + size - radius..=at + size + radius).map(|near| near % size);
            for near in span(row) {
                votes += span(column).map(|across| vote(self.at((near, across)))).sum::<i32>();
            }
        } else {
            let span = |at: usize| at.saturating_sub(radius)..size.min(at + radius + 1);
            for near in span(row) {
                let cells = &self.cells[near * size..][span(column)];
                votes += cells.iter().map(|&cell| vote(cell)).sum::<i32>();
            }
        }
        if self.fault != Fault::CountsItself {
            votes -= vote(own);
        }
        if votes == 0 { own ^ (self.fault == Fault::TieFlips) } else { votes > 0 }
    }
}
