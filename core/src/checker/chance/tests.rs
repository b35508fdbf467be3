//! The ranges against exact arithmetic, and the seeded generator of both checkers' tests.

use super::*;

/// SplitMix64.
pub struct Dice(pub u64);

impl Dice {
    pub fn unit(&mut self) -> f64 {
        self.0 = self.0.wrapping_add(0x9e37_79b9_7f4a_7c15);
        let mixed = (self.0 ^ self.0 >> 30).wrapping_mul(0xbf58_476d_1ce4_e5b9);
        let mixed = (mixed ^ mixed >> 27).wrapping_mul(0x94d0_49bb_1331_11eb);
        ((mixed ^ mixed >> 31) >> 11) as f64 / (1u64 << 53) as f64
    }

    pub fn below(&mut self, limit: usize) -> usize {
        (self.unit() * limit as f64) as usize
    }

    pub fn shuffled(&mut self, count: usize) -> Vec<usize> {
        let mut items: Vec<_> = (0..count).collect();
        (1..count).rev().for_each(|last| items.swap(last, self.below(last + 1)));
        items
    }
}

/// The first of `sizes` at which a fault is `caught` with at least 99 of 100 seeds.
pub fn smallest_caught(
    sizes: impl IntoIterator<Item = f64>,
    caught: impl Fn(f64, u64) -> bool,
) -> f64 {
    let reliable = |&size: &f64| (0..100).filter(|&seed| !caught(size, seed)).nth(1).is_none();
    sizes.into_iter().find(reliable).expect("the largest fault is caught")
}

fn ranges(law: Law) -> [(u64, u64); 3] {
    [1e-2, 1e-9, 1e-18].map(|chance| law.permitted(chance)).map(|range| (range.low, range.high))
}

/// The ranges were summed in whole numbers, and the last three in 60 decimal digits.
#[test]
fn binomial_ranges_are_exact() {
    for (trials, one_in, exact) in [
        (64, 2, [(22, 42), (9, 55), (1, 63)]),
        (100, 2, [(37, 63), (20, 80), (9, 91)]),
        (500, 2, [(221, 279), (182, 318), (153, 347)]),
        (2000, 10, [(166, 235), (123, 287), (93, 328)]),
        (2000, 100, [(10, 32), (0, 53), (0, 70)]),
        (22500, 2, [(11057, 11443), (10792, 11708), (10588, 11912)]),
        (25000, 2500, [(3, 19), (0, 35), (0, 49)]),
        (12000, 250000, [(0, 1), (0, 5), (0, 9)]),
        (250000, 2, [(124356, 125644), (123473, 126527), (122791, 127209)]),
        (1000000, 500, [(1886, 2116), (1733, 2279), (1618, 2407)]),
        (1000000, 250000, [(0, 10), (0, 21), (0, 32)]),
    ] {
        let law = Law::binomial(trials, 1.0 / f64::from(one_in));
        assert_eq!(ranges(law), exact, "{trials} trials at 1 in {one_in}");
    }
}

#[test]
fn hypergeometric_ranges_are_exact() {
    for (half, marked, exact) in [
        (19, 19, [(6, 13), (1, 18), (0, 19)]),
        (100, 70, [(26, 44), (15, 55), (7, 63)]),
        (1000, 1900, [(938, 962), (921, 979), (910, 990)]),
        (5000, 3000, [(1441, 1559), (1360, 1640), (1298, 1702)]),
    ] {
        assert_eq!(ranges(Law::hypergeometric(half, marked)), exact, "{marked} of twice {half}");
    }
}

#[test]
fn a_tail_of_1e_minus_18_is_right_to_five_digits() {
    // 60 heads in 60 tosses, and the like at the other end.
    let (law, both_ends) = (Law::binomial(60, 0.5), 2.0 * 0.5f64.powi(60));
    assert_eq!(law.permitted(both_ends * 1.00001).high, 59);
    assert!(!law.permitted(both_ends * 0.99999).can_fail());
}

#[test]
fn the_lead_bound_holds_over_all_orders() {
    let orders = (0u32..1 << 20).filter(|order| order.count_ones() == 10);
    let lead = |order: u32| {
        let gap = |read: u32| (2 * (order & ((1 << read) - 1)).count_ones()).abs_diff(read);
        (1..20).map(gap).max().map_or(0, u64::from)
    };
    let leads: Vec<_> = orders.map(lead).collect();
    let beyond = |high| leads.iter().filter(|&&lead| lead > high).count() as f64 / 184_756.0;
    for chance in [0.2, 0.05, 0.01, 0.001, 2e-5] {
        let high = Permitted::lead(10, chance).high;
        assert!(beyond(high) <= chance && beyond(high - 1) > chance, "{chance}");
    }
}

/// Independent trials are a special case of both bounds, which must cover them but stay near.
#[test]
fn the_inequalities_enclose_the_binomial() {
    for (trials, p) in [(100, 0.5), (2000, 0.01), (500_000, 0.2), (1_000_000, 0.999)] {
        let (exact, mean) = (Law::binomial(trials, p).permitted(1e-11), trials as f64 * p);
        let martingale = Permitted::martingale(trials, mean, 1e-11);
        for bound in [martingale, Permitted::bounded_differences(trials, mean, 1e-11)] {
            assert!(bound.low <= exact.low && exact.high <= bound.high, "{bound:?} {exact:?}");
        }
        assert!(martingale.high - martingale.low < (exact.high - exact.low) * 4 / 3);
    }
}

#[test]
fn a_call_fails_exactly_outside_its_range() {
    for (trials, p) in [(0, 0.5), (1, 0.01), (40, 0.5), (300, 0.01), (300, 0.99)] {
        let permitted = Law::binomial(trials, p).permitted(1e-6);
        for count in 0..=trials {
            let inside = (permitted.low..=permitted.high).contains(&count);
            assert_eq!(Call::of(permitted, count, String::new()).fails(), !inside);
        }
    }
}
