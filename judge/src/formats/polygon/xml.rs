//! Elements of problem.xml, and errors that name their line.

use std::fmt::Display;
use std::path::{Path, PathBuf};

use roxmltree::{Document, Node};

use crate::error::{Error, Result, refuse};
use crate::formats::reader::{PackageReader, require_known};

/// Far deeper than Polygon goes. The parser calls itself for each level.
const MAX_DEPTH: usize = 64;

#[derive(Clone, Copy)]
pub struct Element<'a> {
    node: Node<'a, 'a>,
    file: &'a Path,
}

/// A document type is refused, so there are no entities to expand.
pub fn parse<'a>(file: &Path, text: &'a str) -> Result<Document<'a>> {
    let mut depth = 0_usize;
    for tag in text.split('<').skip(1) {
        let is_empty = tag.split_once('>').is_some_and(|(inside, _)| inside.ends_with('/'));
        match tag.as_bytes().first() {
            Some(b'/') => depth = depth.saturating_sub(1),
            Some(b'!' | b'?') => {}
            _ => depth += usize::from(!is_empty),
        }
        if depth > MAX_DEPTH {
            refuse!("{}: its elements are nested more than {MAX_DEPTH} deep", file.display());
        }
    }
    Document::parse(text.trim_start()).map_err(|error| {
        Error::Usage(match error {
            roxmltree::Error::DtdDetected => {
                format!("{}: a DOCTYPE is not allowed, and Polygon writes none", file.display())
            }
            _ => format!("{} is malformed or cut off: {error}", file.display()),
        })
    })
}

impl<'a> Element<'a> {
    pub fn root(file: &'a Path, document: &'a Document) -> Self {
        Self { node: document.root_element(), file }
    }

    /// The elements at a path of names, such as `tests/test`.
    pub fn all(self, path: &str) -> Vec<Self> {
        path.split('/').fold(vec![self], |parents, name| {
            let children = parents.iter().flat_map(|parent| parent.node.children());
            let named = children.filter(|node| node.has_tag_name(name));
            named.map(|node| Self { node, ..self }).collect()
        })
    }

    pub fn first(self, path: &str) -> Option<Self> {
        self.all(path).into_iter().next()
    }

    pub fn child(self, path: &str) -> Result<Self> {
        self.first(path).ok_or_else(|| self.fault(format!("<{}> has no <{path}>", self.name())))
    }

    pub fn text(self) -> &'a str {
        self.node.text().unwrap_or_default().trim()
    }

    /// An empty attribute counts as absent.
    pub fn get(self, attribute: &str) -> Option<&'a str> {
        self.node.attribute(attribute).filter(|value| !value.is_empty())
    }

    pub fn attribute(self, name: &str) -> Result<&'a str> {
        self.get(name).ok_or_else(|| self.fault(format!("<{}> has no `{name}`", self.name())))
    }

    pub fn is(self, attribute: &str, value: &str) -> bool {
        self.get(attribute) == Some(value)
    }

    pub fn place(self) -> String {
        let line = self.node.document().text_pos_at(self.node.range().start).row;
        format!("{}:{line}", self.file.display())
    }

    pub fn fault(self, message: impl Display) -> Error {
        Error::Usage(format!("{}: {message}", self.place()))
    }

    /// The file of the `<source>` below this element. If its `type` is Python 2, it is ruled out.
    pub fn source(self, reader: &mut PackageReader, role: &str) -> Result<PathBuf> {
        let source = self.child("source")?;
        let file = reader.file(source.attribute("path")?, format_args!("the {role}"))?;
        let kind = source.get("type").unwrap_or_default();
        if kind.starts_with("python.2") || kind.starts_with("python.pypy2") {
            reader.rule_out(&file, "Python 2 is not supported");
        }
        if kind.starts_with("cpp.") && kind.ends_with("++23") {
            reader.compile_with(&file, "cpp", "-std=gnu++2b")?;
        }
        Ok(file)
    }

    /// Refuses an element or an attribute of it that is not among `known`.
    pub fn require_known(self, known: &str) -> Result<()> {
        let elements =
            self.node.children().filter(Node::is_element).map(|node| node.tag_name().name());
        let attributes = self.node.attributes().map(|attribute| attribute.name());
        let mut names = elements.chain(attributes);
        match names.find(|name| !known.split_whitespace().any(|own| own == *name)) {
            Some(name) => require_known([name], known, self.place()),
            None => Ok(()),
        }
    }

    /// That source, of a program that judging cannot do without.
    pub fn required(self, reader: &mut PackageReader, role: &str) -> Result<PathBuf> {
        self.source(reader, role).and_then(|file| reader.required(&file, role))
    }

    fn name(self) -> &'a str {
        self.node.tag_name().name()
    }
}
