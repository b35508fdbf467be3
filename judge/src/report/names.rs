//! Shortens the names of cases and groups that head a table's columns.

/// The folders at the start of every name, with the last `/`.
pub fn shared_folder<'a>(names: &[&'a str]) -> &'a str {
    let Some(first) = names.first() else { return "" };
    let mut folders = first.rmatch_indices('/').map(|(slash, _)| &first[..=slash]);
    folders.find(|folder| names.iter().all(|name| name.starts_with(folder))).unwrap_or("")
}
