//! Finds and parses problems.toml, and points at the line of whatever is wrong in it.

use std::ops::Range;
use std::path::{Path, PathBuf};

use annotate_snippets::{AnnotationKind, Level, Renderer, Snippet};
use indexmap::IndexMap;
use serde::Deserialize;
use toml::de::{DeTable, DeValue};

use super::schema::{FORMAT_VERSION, ProblemSet};
use crate::error::{Blame, Context, Error, Result, nearest, refuse};
use crate::file::{count_of, read_text};
use crate::language::{Languages, Row};
use crate::printable::shortened;
use crate::units::MIB;

const MAX_BYTES: u64 = 16 * MIB;
/// Keys and values, each of which costs the parser some hundred bytes. They are counted by the signs
/// between them, before parsing.
const MAX_ITEMS: usize = 1_000_000;
/// Of a long line, this many bytes are shown on each side of a fault.
const EXCERPT: usize = 200;

pub struct Manifest {
    /// Relative to the current folder, as are all the paths made from it.
    pub path: PathBuf,
    text: String,
    pub(super) set: ProblemSet,
}

impl Manifest {
    pub const FILE_NAME: &str = "problems.toml";

    /// The nearest one, from the current folder upward.
    pub fn find() -> Result<Option<Self>> {
        Self::nearest()?.map(|path| Self::read(path, |_| true)).transpose()
    }

    /// Like `find`, but reads no problem other than `id`, so that a slip in another is no obstacle.
    pub fn find_for(id: &str) -> Result<Option<Self>> {
        Self::nearest()?.map(|path| Self::read(path, |own| own == id)).transpose()
    }

    fn nearest() -> Result<Option<PathBuf>> {
        let here = std::env::current_dir().reading(Path::new("the current folder"))?;
        let depth = here.ancestors().position(|folder| folder.join(Self::FILE_NAME).exists());
        Ok(depth.map(|depth| Path::new(&"../".repeat(depth)).join(Self::FILE_NAME)))
    }

    /// The languages that it changes for all problems.
    pub fn changed_languages(&self) -> Vec<&str> {
        self.set.languages.keys().map(String::as_str).collect()
    }

    pub fn read(path: PathBuf, is_wanted: impl Fn(&str) -> bool) -> Result<Self> {
        let text = read_text(&path, MAX_BYTES, "manifest").blaming(Error::Problem)?;
        if count_of(text.as_bytes(), b"=,.[{") > MAX_ITEMS {
            refuse!(Problem: "{} has over {MAX_ITEMS} keys and values; split the problem set", path.display());
        }
        let explain = |error: toml::de::Error| {
            let pointed_at = error.span().and_then(|span| text.get(span.start..)?.chars().next());
            let message = match pointed_at {
                Some('\u{a0}') => "this is a no-break space; type a plain one".into(),
                Some('“' | '”' | '„' | '‘' | '’') => {
                    "this is a curly quote; type a plain one".into()
                }
                _ => reworded(error.message()),
            };
            diagnostic(&path, &text, error.span(), &message)
        };
        let mut table = DeTable::parse(&text).map_err(explain)?;
        if let Some(DeValue::Table(problems)) =
            table.get_mut().get_mut("problems").map(|all| all.get_mut())
        {
            let all = std::mem::take(problems).into_iter();
            *problems = all.filter(|(id, _)| is_wanted(id.get_ref())).collect();
        }
        if let Some(version) = table.get_ref().get("version")
            && version
                .get_ref()
                .as_integer()
                .is_some_and(|number| number.as_str() != FORMAT_VERSION.to_string())
        {
            let message = format!(
                "this judge reads version {FORMAT_VERSION} of problems.toml; a later one needs a newer judge"
            );
            return Err(diagnostic(&path, &text, Some(version.span()), &message));
        }
        let set = ProblemSet::deserialize(toml::de::Deserializer::from(table)).map_err(explain)?;
        Ok(Self { path, text, set })
    }

    pub fn ids(&self) -> impl Iterator<Item = &str> + Clone {
        self.set.problems.keys().map(String::as_str)
    }

    /// A manifest may be there only for its languages.
    pub fn has_problems(&self) -> bool {
        !self.set.problems.is_empty()
    }

    pub fn lists(&self, id: &str) -> bool {
        self.set.problems.contains_key(id)
    }

    /// A path written in the manifest.
    pub fn resolve(&self, path: &str) -> PathBuf {
        self.path.with_file_name("").join(path)
    }

    pub fn languages(&self) -> Result<Languages> {
        self.changed(Languages::built_in(), &self.set.languages, &[])
    }

    /// `languages` with these `rows` laid over it. `table` is the keys that lead to the rows, for errors.
    pub(super) fn changed(
        &self,
        mut languages: Languages,
        rows: &IndexMap<String, Row>,
        table: &[&str],
    ) -> Result<Languages> {
        for (name, row) in rows {
            languages
                .change(name, &row.relative_to(&self.resolve("")))
                .map_err(|why| self.fault(&[table, &["languages", name]].concat(), &why))?;
        }
        Ok(languages)
    }

    /// An error at the last of these nested keys that is written in the file.
    pub(super) fn fault(&self, keys: &[&str], message: &str) -> Error {
        let root = DeTable::parse(&self.text).ok();
        let mut table = root.as_ref().map(|root| root.get_ref());
        let mut span = None;
        for key in keys {
            let Some((name, value)) = table.and_then(|table| table.get_key_value(*key)) else {
                break;
            };
            span = Some(name.span());
            table = if let DeValue::Table(inner) = value.get_ref() { Some(inner) } else { None };
        }
        diagnostic(&self.path, &self.text, span, message)
    }
}

/// The language table, with the changes of the manifest if there is one.
pub fn languages_of(manifest: &Option<Manifest>) -> Result<Languages> {
    manifest.as_ref().map_or_else(|| Ok(Languages::built_in()), Manifest::languages)
}

fn diagnostic(path: &Path, text: &str, span: Option<Range<usize>>, message: &str) -> Error {
    let span = span.unwrap_or(0..0);
    let line_start = text[..span.start].rfind('\n').map_or(0, |end| end + 1);
    let line_end = text[span.start..].find('\n').map_or(text.len(), |end| span.start + end);
    let is_boundary = |place: &usize| text.is_char_boundary(*place);
    let start =
        (line_start.max(span.start.saturating_sub(EXCERPT))..).find(is_boundary).unwrap_or(0);
    let end = (line_end.min(span.start + EXCERPT)..).find(is_boundary).unwrap_or(0);
    let snippet = Snippet::source(&text[start..end])
        .line_start(1 + count_of(&text.as_bytes()[..start], b"\n"))
        .path(path.to_string_lossy())
        .annotation(AnnotationKind::Primary.span(span.start - start..span.end.min(end) - start));
    let message = shortened(message, 3 * EXCERPT);
    let report = [Level::ERROR.no_name().primary_title(message).element(snippet)];
    Error::Problem(Renderer::plain().render(&report))
}

/// Turns serde's "unknown field `a`, expected one of `b`, `c`" into a suggestion.
fn reworded(message: &str) -> String {
    let kinds = [("unknown field ", "key"), ("unknown variant ", "value")];
    let unknown =
        kinds.into_iter().find_map(|(start, kind)| Some((message.strip_prefix(start)?, kind)));
    let Some((rest, kind)) = unknown else {
        let plain = [
            ("missing field", "missing key"),
            ("expected i64", "expected a whole number, with no quotes"),
            ("expected u32", "expected a whole number from 0 up, with no quotes"),
            ("expected f64", "expected a number, with no quotes"),
        ];
        return plain.iter().fold(message.into(), |text, (from, to)| text.replace(from, to));
    };
    let mut quoted = rest.split('`').skip(1).step_by(2);
    let word = quoted.next().unwrap_or("");
    match nearest(&shortened(word, EXCERPT), quoted) {
        Some(meant) => format!("unknown {kind} `{word}`; did you mean `{meant}`?"),
        None => format!("unknown {kind} {rest}"),
    }
}
