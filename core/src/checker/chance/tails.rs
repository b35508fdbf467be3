//! The range in which a right program's count stays, but for a given chance.
//!
//! Laws are summed term by term: a normal approximation is far off at 1e-18.

/// Terms this far below the largest are dropped. No chance asked for is under 1e-25.
const NEGLIGIBLE: f64 = 1e-40;
/// Each tail is held this far inside its half of the chance, which dwarfs all rounding.
const TAIL_SHARE: f64 = 0.5 * (1.0 - 1e-6);

/// The probability of each value of a count.
pub struct Law {
    first: u64,
    masses: Vec<f64>,
    mean: f64,
    possible: (u64, u64),
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Permitted {
    pub low: u64,
    pub high: u64,
    mean: f64,
    /// The least and the most that the count could be at all.
    possible: (u64, u64),
}

impl Law {
    /// Successes in independent `trials`, for `p` strictly between 0 and 1.
    pub fn binomial(trials: u64, p: f64) -> Self {
        let (n, odds) = (trials as f64, p / (1.0 - p));
        Self::from_ratio((0, trials), n * p, |k| (n - k) * odds / (k + 1.0))
    }

    /// How many of `marked` items land in the first half, when `2 * half` are split at random.
    pub fn hypergeometric(half: u64, marked: u64) -> Self {
        let (n, m) = (half as f64, marked as f64);
        let possible = (marked.saturating_sub(half), marked.min(half));
        Self::from_ratio(possible, m / 2.0, |k| (m - k) * (n - k) / ((k + 1.0) * (n - m + k + 1.0)))
    }

    /// Walks outward from the mean. `ratio(k)` is P(k + 1) / P(k).
    fn from_ratio(possible: (u64, u64), mean: f64, ratio: impl Fn(f64) -> f64) -> Self {
        let start = (mean.round() as u64).clamp(possible.0, possible.1);
        let shrink = |mass: &mut f64, factor: f64| {
            *mass *= factor;
            (*mass > NEGLIGIBLE).then_some(*mass)
        };
        let below = (possible.0..start).rev().map(|k| ratio(k as f64).recip());
        let mut masses: Vec<f64> = below.scan(1.0, shrink).collect();
        let first = start - masses.len() as u64;
        masses.reverse();
        masses.push(1.0);
        masses.extend((start..possible.1).map(|k| ratio(k as f64)).scan(1.0, shrink));
        let scale = masses.iter().sum::<f64>().recip();
        masses.iter_mut().for_each(|mass| *mass *= scale);
        Self { first, masses, mean, possible }
    }

    /// The narrowest range with at most half of `chance` below it, and at most half above.
    pub fn permitted(&self, chance: f64) -> Permitted {
        let in_tail = |masses: &mut dyn Iterator<Item = &f64>| {
            let mut tail = 0.0;
            let within = masses.take_while(|&mass| {
                tail += mass;
                tail <= chance * TAIL_SHARE
            });
            within.count() as u64
        };
        let last = self.first + self.masses.len() as u64 - 1;
        Permitted {
            low: self.first + in_tail(&mut self.masses.iter()),
            high: last - in_tail(&mut self.masses.iter().rev()),
            mean: self.mean,
            possible: self.possible,
        }
    }
}

impl Permitted {
    /// McDiarmid's bound, for a count that each of `draws` independent draws moves by at most 1.
    pub fn bounded_differences(draws: u64, mean: f64, chance: f64) -> Self {
        let reach = (draws as f64 / 2.0 * -(chance * TAIL_SHARE).ln()).sqrt();
        Self::between(mean - reach, mean + reach, mean, draws)
    }

    /// For successes in `trials` whose probabilities depend on the past and add up to `mean`.
    ///
    /// For a fixed t, exp(t·count) / ∏(1 + pᵢ(eᵗ − 1)) has expectation 1, and the product is at
    /// most (1 + p̄(eᵗ − 1))^trials. Markov's inequality bounds the count. As `mean` is itself
    /// random, t cannot be fitted to it, so the chance is shared among a fixed ladder of them.
    pub fn martingale(trials: u64, mean: f64, chance: f64) -> Self {
        let ladder = (-16..=4).map(|rung| (f64::from(rung) / 2.0).exp2());
        let surprise = (ladder.clone().count() as f64 / (chance * TAIL_SHARE)).ln();
        let (n, p) = (trials as f64, mean / trials.max(1) as f64);
        let bound = |t: f64| (surprise + n * (p * t.exp_m1()).ln_1p()) / t;
        let low = ladder.clone().map(|t| bound(-t)).fold(f64::MIN, f64::max);
        let high = ladder.map(bound).fold(f64::MAX, f64::min);
        Self::between(low, high, mean, trials)
    }

    /// For the largest lead of one sample over another of the same size, as their pooled values
    /// are read in order: `size` times the Kolmogorov–Smirnov distance.
    ///
    /// By reflection, a given sample gets k ahead in C(2n, n − k) of the C(2n, n) orders.
    /// Ties only hide some of the places where a lead could be seen.
    pub fn lead(size: u64, chance: f64) -> Self {
        let (mut high, mut reached) = (0, 1.0);
        loop {
            reached *= (size - high) as f64 / (size + high + 1) as f64;
            if reached <= chance * TAIL_SHARE {
                return Self { low: 0, high, mean: 0.0, possible: (0, size) };
            }
            high += 1;
        }
    }

    fn between(low: f64, high: f64, mean: f64, most: u64) -> Self {
        Self { low: low.ceil() as u64, high: most.min(high as u64), mean, possible: (0, most) }
    }

    pub fn can_fail(&self) -> bool {
        (self.low, self.high) != self.possible
    }

    /// Over 1 exactly when `count` is outside. A side with no room to fail is never close.
    pub fn used(&self, count: u64) -> f64 {
        let toward = |bound: f64| (count as f64 - self.mean).abs() / (bound - self.mean).abs();
        if count as f64 > self.mean && self.high < self.possible.1 {
            toward(self.high as f64 + 0.5)
        } else if (count as f64) < self.mean && self.low > self.possible.0 {
            toward(self.low as f64 - 0.5)
        } else {
            0.0
        }
    }
}
