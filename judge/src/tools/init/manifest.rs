//! Adds a problem to the text of problems.toml, keeping what is there as it was written.

use std::path::Path;

use toml_edit::{DocumentMut, Item, Key};

use crate::error::{Context, Result, refuse};

const NEW: &str = "# A problem set for judge. Paths are relative to this file.\nversion = 1\n";

/// The text of the manifest at `path`, or of a new one, with the problem in it.
pub fn with_problem(path: &Path, id: &str, keys: &str) -> Result<String> {
    let old = if path.exists() { std::fs::read_to_string(path).reading(path)? } else { NEW.into() };
    let mut manifest: DocumentMut = old.parse().reading(path)?;
    if manifest.get("problems").is_some_and(|problems| problems.get(id).is_some()) {
        refuse!("{} already has a problem `{id}`; choose another ID", path.display());
    }
    let addition = keys.replace("{key}", &Key::new(id).display_repr()).replace("{id}", id);
    let line_end = if old.contains("\r\n") { "\r\n" } else { "\n" };
    // An inline table is closed to later headers, so the problem must go inside it.
    if let Some(problems) = manifest.get_mut("problems").and_then(Item::as_inline_table_mut) {
        let mut added: DocumentMut = addition.parse().trying_to("add the problem")?;
        problems
            .extend(std::mem::take(&mut added["problems"][id]).into_value().map(|new| (id, new)));
        // toml_edit writes neither a byte order mark nor CRLF.
        let mark = if old.starts_with('\u{feff}') { "\u{feff}" } else { "" };
        return Ok(format!("{mark}{manifest}").replace("\r\n", "\n").replace('\n', line_end));
    }
    // Appended as text, as toml_edit would put dotted keys in another order.
    let gap = if old.is_empty() || old.ends_with('\n') { "\n" } else { "\n\n" };
    Ok(old + &format!("{gap}{addition}").replace('\n', line_end))
}
