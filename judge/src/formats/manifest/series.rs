//! `count` and `{n}`: one line under `generate` that stands for many cases.

use crate::units::{MIB, show_size};

/// The most generated cases that `count` may bring a problem to.
const MAX_CASES: usize = 100_000;
/// Of the names and arguments of one line's cases together.
const MAX_BYTES: usize = 16 * MIB as usize;
const NUMBER: &str = "{n}";

/// The name and the arguments of each case of a line, or else what is wrong with it. Earlier lines
/// have `made` so many cases.
pub(super) fn expand(
    name: &str,
    args: &[String],
    count: Option<u32>,
    made: usize,
) -> Result<Vec<(String, Vec<String>)>, String> {
    let count = match (count, name.contains(NUMBER)) {
        (None, false) => return Ok(vec![(name.to_owned(), args.to_vec())]),
        (Some(count), true) => count,
        (None, true) => {
            return Err("`{n}` needs a count: write { args = \"{n} …\", count = 20 }".into());
        }
        (Some(_), false) => {
            return Err(format!("with `count`, the name needs `{{n}}`: write \"{name}/{{n}}\""));
        }
    };
    if count == 0 || made + count as usize > MAX_CASES {
        return Err(format!(
            "`count` is from 1 up, for at most {MAX_CASES} generated cases in a problem"
        ));
    }
    let bytes: usize = args.iter().map(|arg| arg.len() + 1).sum();
    if (name.len() + bytes) * count as usize > MAX_BYTES {
        let most = show_size(MAX_BYTES as u64);
        return Err(format!("the names and arguments of these cases may have {most} in all"));
    }
    if count > 1 && !args.iter().any(|arg| arg.contains(NUMBER)) {
        return Err("these cases would all be the same; put `{n}` in `args`, as the seed".into());
    }
    let case = |number: u32| {
        let fill = |text: &str| text.replace(NUMBER, &number.to_string());
        (fill(name), args.iter().map(|arg| fill(arg)).collect())
    };
    Ok((1..=count).map(case).collect())
}
