//! Checks the options of a `checker` against its kind, for problems.toml and for a request alike.

use super::schema::{CheckerName, CheckerTable};
use crate::model::CheckerSpec;
use crate::spelling::Terse;

const MAX_RUNS: u32 = 100_000;

impl From<Terse<CheckerName, CheckerTable>> for CheckerTable {
    fn from(written: Terse<CheckerName, CheckerTable>) -> Self {
        match written {
            Terse::Short(kind) => Self { kind, ..Self::default() },
            Terse::Table(table) => table,
        }
    }
}

impl CheckerTable {
    /// With all but what belongs to a program of the setter's. The error has the key at fault.
    pub fn spec(&self) -> Result<CheckerSpec, (&'static str, String)> {
        let require =
            |holds: bool, key, why: &str| if holds { Ok(()) } else { Err((key, why.into())) };
        let kind = self.kind.0;
        for (key, is_given) in [
            ("tolerance", self.tolerance.is_some()),
            ("ignore_case", self.ignore_case.is_some()),
            ("any_order", self.any_order.is_some()),
            ("source", self.source.is_some()),
            ("args", self.args.is_some()),
            ("max_points", self.max_points.is_some()),
            ("runs", self.runs.is_some()),
            ("statistic", self.statistic.is_some()),
        ] {
            let why = format!("this kind of checker takes no `{key}`; remove it, or change `kind`");
            require(kind.keys.contains(&key) || !is_given, key, &why)?;
        }
        let why = "this checker needs its program: write { kind = \"…\", source = \"check.cpp\" }";
        require(kind.is_built_in() || self.source.is_some(), "source", why)?;
        let mut spec = CheckerSpec::of(kind.name);
        (spec.tolerance, spec.any_order) = (self.tolerance, self.any_order.unwrap_or(false));
        let why = "a tolerance is a number from 0 up, such as 1e-6";
        require(spec.tolerance.is_none_or(|own| own.is_finite() && own >= 0.0), "tolerance", why)?;
        spec.runs = self.runs.unwrap_or(spec.runs);
        let why = format!("`runs` is from 1 to {MAX_RUNS}");
        require((1..=MAX_RUNS).contains(&spec.runs), "runs", &why)?;
        spec.ignore_case = self.ignore_case.unwrap_or(false);
        spec.args = self.args.clone().unwrap_or_default().0;
        Ok(spec)
    }
}
