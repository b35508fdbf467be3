//! The statement of an exported package: the one that its source package has, or a minimal one.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use super::package::{Content, Package};
use crate::error::{Context, Result};
use crate::file::{files_below, real_folder};
use crate::units::{show_size, show_time};

/// The names of Polygon's languages, with their codes.
const LANGUAGES: [(&str, &str); 12] = [
    ("english", "en"),
    ("russian", "ru"),
    ("chinese", "zh"),
    ("spanish", "es"),
    ("portuguese", "pt"),
    ("french", "fr"),
    ("german", "de"),
    ("italian", "it"),
    ("polish", "pl"),
    ("ukrainian", "uk"),
    ("japanese", "ja"),
    ("indonesian", "id"),
];

/// Where CMS and TPS keep a statement, and what it is to be named.
const PLACES: [(&str, &str); 4] = [
    ("statement/statement.pdf", "problem.en.pdf"),
    ("testo/testo.pdf", "problem.it.pdf"),
    ("statements/en_US.pdf", "problem.en.pdf"),
    ("statement/index.md", "problem.en.md"),
];

impl Package<'_> {
    /// Returns the codes of its languages.
    pub(super) fn add_statement(&mut self) -> Result<Vec<String>> {
        let folder = if self.is_legacy() { "problem_statement" } else { "statement" };
        let mut found =
            self.problem.package.as_deref().map(statement_files).transpose()?.unwrap_or_default();
        found.extend(self.problem.statement.clone().map(|file| ("problem.en.md".to_owned(), file)));
        let (mut languages, mut has_tex) = (BTreeSet::new(), false);
        for (name, file) in found {
            let parts: Vec<&str> = name.split('.').collect();
            let (language, ending) = match parts[..] {
                ["problem", ending] => ("en", ending),
                ["problem", language, ending] => (language, ending),
                _ => ("", ""),
            };
            if ["tex", "md", "pdf"].contains(&ending) {
                languages.insert(language.to_owned());
                has_tex |= ending == "tex";
            }
            // DOMjudge shows the one at the top.
            if ending == "pdf"
                && self.is_legacy()
                && (language == "en" || !self.files.contains_key("problem.pdf"))
            {
                self.files.insert("problem.pdf".into(), Content::File(file.clone()));
            }
            let name = if parts == ["problem", "tex"] { "problem.en.tex" } else { &name };
            self.files.insert(format!("{folder}/{name}"), Content::File(file));
        }
        if languages.is_empty() {
            self.warn("no statement was found that the format takes, so it gets a minimal one");
        }
        let (time, memory) =
            (show_time(self.problem.time_limit), show_size(self.problem.memory_limit));
        let words = format!("The time limit is {time}, and the memory limit is {memory}.\n");
        if self.is_legacy() && !has_tex {
            let title = in_tex(&self.problem.title);
            self.add(
                format!("{folder}/problem.en.tex"),
                format!("\\problemname{{{title}}}\n\n{words}"),
            );
        } else if languages.is_empty() {
            self.add(format!("{folder}/problem.en.md"), words);
            languages.insert("en".into());
        }
        Ok(languages.into_iter().collect())
    }
}

/// Each by its name in the statement's folder. A link out of the package is passed over.
fn statement_files(root: &Path) -> Result<Vec<(String, PathBuf)>> {
    let mut found = Vec::new();
    for folder in ["statement", "problem_statement"].map(|name| root.join(name)) {
        if folder.is_dir() && root.join(crate::formats::kattis::METADATA).exists() {
            for file in files_below(&folder)? {
                found
                    .push((file.strip_prefix(&folder).reading(&file)?.display().to_string(), file));
            }
        }
    }
    for (name, code) in LANGUAGES {
        let places = [format!(".pdf/{name}/problem.pdf"), format!("{name}/statement.pdf")];
        let file = places
            .map(|place| root.join("statements").join(place))
            .into_iter()
            .find(|file| file.is_file());
        found.extend(file.map(|file| (format!("problem.{code}.pdf"), file)));
    }
    found.extend(PLACES.map(|(place, name)| (name.to_owned(), root.join(place))));
    let real_root = real_folder(root)?;
    found.retain(|(_, file)| {
        file.is_file() && file.canonicalize().is_ok_and(|real| real.starts_with(&real_root))
    });
    Ok(found)
}

fn in_tex(text: &str) -> String {
    let escaped = |sign: char| match sign {
        '#' | '$' | '%' | '&' | '_' | '{' | '}' => format!("\\{sign}"),
        '\\' => "\\textbackslash{}".into(),
        '^' | '~' => format!("\\{sign}{{}}"),
        _ => sign.into(),
    };
    text.chars().map(escaped).collect()
}
