//! The joc14 reference against the statement, a second model of the game and its symmetries; what the cases cover.

use crate::program::{JOC14, numbers};
use std::collections::{BTreeMap, BTreeSet};

type Cell = (i32, i32);
/// The occupied cells of one grid.
type Figure = BTreeMap<Cell, char>;

struct Game {
    side: i32,
    starts: Vec<Cell>,
}

impl Game {
    fn parse(input: &str) -> Game {
        let numbers = numbers(input);
        Game {
            side: numbers[0],
            starts: numbers[2..].chunks(2).map(|pair| (pair[0], pair[1])).collect(),
        }
    }

    fn play(&self) -> Vec<Figure> {
        let cells: Vec<String> =
            self.starts.iter().map(|(row, column)| format!("{row} {column}")).collect();
        let output = JOC14.solve(&format!("{}\n{}\n{}\n", self.side, cells.len(), cells.join(" ")));
        output.split("\n\n").map(|grid| self.figure(grid)).collect()
    }

    fn figure(&self, grid: &str) -> Figure {
        assert_eq!(
            grid.lines().map(str::len).collect::<Vec<_>>(),
            vec![self.side as usize; self.side as usize]
        );
        let cells =
            (1..=self.side).flat_map(|row| (1..=self.side).map(move |column| (row, column)));
        cells.zip(grid.lines().flat_map(str::chars)).filter(|&(_, symbol)| symbol != '.').collect()
    }

    /// How far a letter starts from the top, bottom, left and right borders.
    fn gaps(&self, letter: usize) -> [i32; 4] {
        let (row, column) = self.starts[letter];
        [row - 1, self.side - row, column - 1, self.side - column]
    }

    fn gap(&self, letter: usize) -> i32 {
        self.gaps(letter).into_iter().min().unwrap()
    }

    /// The figure's outermost cells advance by one in every step.
    fn grids(&self) -> usize {
        (0..self.starts.len()).map(|letter| self.gap(letter)).min().unwrap() as usize + 1
    }

    fn apart(&self) -> Option<Cell> {
        self.starts.get(1).map(|second| {
            ((second.0 - self.starts[0].0).abs(), (second.1 - self.starts[0].1).abs())
        })
    }
}

fn stored_games() -> Vec<Game> {
    JOC14.cases().iter().map(|case| Game::parse(&case.input)).collect()
}

fn games() -> impl Iterator<Item = Game> {
    (1..=100).map(|seed| Game::parse(&JOC14.generate(&seed.to_string()))).chain(stored_games())
}

/// A step worked outward from the occupied cells, on a plane with no border.
fn next(figure: &Figure) -> Figure {
    let mut touches: BTreeMap<Cell, u32> = BTreeMap::new();
    for &(row, column) in figure.keys() {
        for cell in [(row - 1, column), (row + 1, column), (row, column - 1), (row, column + 1)] {
            *touches.entry(cell).or_default() += 1;
        }
    }
    let born =
        touches.into_iter().filter(|(cell, count)| *count == 1 && !figure.contains_key(cell));
    let aged = figure.iter().filter(|(_, symbol)| **symbol == 'o').map(|(&cell, _)| (cell, '*'));
    born.map(|(cell, _)| (cell, 'o')).chain(aged).collect()
}

#[test]
fn plays_the_example() {
    let grids = [
        ".....\n.....\n..o..\n.....\n.....\n",
        ".....\n..o..\n.o*o.\n..o..\n.....\n",
        "..o..\n..*..\no*.*o\n..*..\n..o..\n",
    ];
    assert_eq!(JOC14.solve("5\n1\n3 3\n"), grids.join("\n"));
}

#[test]
fn follows_the_rule_until_the_nearest_border() {
    for game in games() {
        let start: Figure = game.starts.iter().map(|&cell| (cell, 'o')).collect();
        let model: Vec<Figure> = std::iter::successors(Some(start), |last| Some(next(last)))
            .take(game.grids())
            .collect();
        assert_eq!(game.play(), model, "side {}, letters {:?}", game.side, game.starts);
    }
}

#[test]
fn a_turned_or_mirrored_start_turns_or_mirrors_the_game() {
    let symmetries: [fn(i32, Cell) -> Cell; 2] =
        [|side, (row, column)| (column, side + 1 - row), |_, (r, c)| (c, r)];
    for game in games() {
        let figures = game.play();
        for symmetry in symmetries {
            let moved = |cell: &Cell| symmetry(game.side, *cell);
            let image = |figure: &Figure| {
                figure.iter().map(|(cell, &symbol)| (moved(cell), symbol)).collect()
            };
            let other = Game { side: game.side, starts: game.starts.iter().map(moved).collect() };
            assert_eq!(other.play(), figures.iter().map(image).collect::<Vec<Figure>>());
        }
    }
}

#[test]
fn the_cases_cover_every_kind_of_start() {
    let games = stored_games();
    assert!(games.len() >= 30);
    assert_eq!(
        games.iter().map(|game| (game.side, &game.starts)).collect::<BTreeSet<_>>().len(),
        games.len()
    );
    let covers = |what: &str, is: &dyn Fn(&Game) -> bool| {
        assert!(games.iter().any(is), "no case has {what}")
    };

    for side in [5, 50] {
        covers(&format!("side {side}"), &|game| game.side == side);
    }
    for (parity, letters) in [(0, 1), (0, 2), (1, 1), (1, 2)] {
        let what = format!("{letters} letters on a side of parity {parity}");
        covers(&what, &|game| game.side % 2 == parity && game.starts.len() == letters);
    }
    for border in 0..4 {
        let nearest = |game: &Game, letter, gap| {
            game.gaps(letter)
                .iter()
                .enumerate()
                .all(|(i, &to)| if i == border { to == gap } else { to > gap })
        };
        for gap in [0, 1] {
            covers(&format!("a start {gap} from border {border}"), &|game| {
                game.apart().is_none() && nearest(game, 0, gap)
            });
        }
        covers(&format!("only the second letter on border {border}"), &|game| {
            game.apart().is_some() && game.gap(0) > 0 && nearest(game, 1, 0)
        });
    }
    for (one, other) in [(0, 2), (0, 3), (1, 2), (1, 3)] {
        covers(&format!("the corner of borders {one} and {other}"), &|game| {
            game.gaps(0)[one] == 0 && game.gaps(0)[other] == 0
        });
    }
    for apart in [(0, 1), (1, 0), (1, 1), (0, 2), (2, 0)] {
        covers(&format!("letters {apart:?} apart"), &|game| {
            game.apart() == Some(apart) && game.grids() > 4
        });
    }
    covers("letters far apart", &|game| {
        game.apart().is_some_and(|(r, c)| r + c > 30) && game.grids() > 4
    });
    covers("a row unlike its column", &|game| {
        game.starts[0].0 != game.starts[0].1 && game.grids() > 4
    });
    covers("the longest game", &|game| game.grids() == 25);
}
