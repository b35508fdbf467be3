//! Fisher's exact test, for many sets of draws at once. If a set is defined by the pool alone,
//! the number of its draws that are the submission's is hypergeometric.

use std::collections::BTreeMap;

use super::draws::Counts;
use crate::checker::chance::{Call, Law, commas};

/// Sets by their pooled size. Of each size only the most lopsided can be the closest call.
#[derive(Default)]
pub struct Sets(BTreeMap<u64, SameSize>);

struct SameSize {
    sets: u64,
    worst: Counts,
    /// Completes "draws that …".
    name: String,
}

impl Sets {
    pub fn add(&mut self, counts: Counts, name: impl Fn() -> String) {
        let first = || SameSize { sets: 0, worst: counts, name: name() };
        let same = self.0.entry(counts.pooled()).or_insert_with(first);
        same.sets += 1;
        if counts.gap() > same.worst.gap() {
            (same.worst, same.name) = (counts, name());
        }
    }

    /// `size` is that of each sample. A set too small to fail even with the whole of `chance` gets
    /// none of it, so a million lines seen once cost the common ones no power.
    pub fn test(mut self, size: u64, chance: f64) -> Call {
        let law = |pooled| Law::hypergeometric(size, pooled);
        self.0.retain(|&pooled, _| law(pooled).permitted(chance).can_fail());
        let chance = chance / self.0.values().map(|same| same.sets).sum::<u64>() as f64;
        Call::closest(self.0.into_iter().map(|(pooled, SameSize { sets, worst, name })| {
            let [expected, found] = [worst.expected, worst.found].map(|count| commas(count.into()));
            let what =
                format!("draws that {name}: the reference has {expected}, the output {found}");
            let mut call = Call::of(law(pooled).permitted(chance), worst.found.into(), what);
            call.words += &format!(" of those {}", commas(pooled));
            call.times(sets)
        }))
    }
}
