//! Reads generators.yaml into a flat list of cases, numbered as BAPCtools numbers them.

use std::collections::{HashMap, HashSet};
use std::path::Path;

use indexmap::{IndexMap, IndexSet};

use super::command::Command;
use crate::error::{Result, nearest, suggest};
use crate::formats::reader::MAX_CASES;
use crate::formats::yaml::{Form, Node};

/// Of the files of one case. All but the pictures may be written out in generators.yaml.
#[rustfmt::skip]
pub const ENDINGS: &[&str] = &[
    "in", "ans", "out", "in.statement", "ans.statement", "in.download", "ans.download",
    "interaction", "yaml", "png", "jpg", "svg", "pdf",
];
const TEXT_ENDINGS: &[&str] = ENDINGS.split_at(9).0;
const CASE_KEYS: &[&str] = &["generate", "copy", "count", "match"];
const FOLDER_KEYS: &[&str] = &["data", "include", "test_group.yaml", "testdata.yaml"];
/// The last four are of earlier versions of BAPCtools, and make no input and no answer.
const SHARED_KEYS: &[&str] =
    &["solution", "random_salt", "retries", "visualizer", "type", "hint", "desc"];
const TOP_KEYS: &[&str] = &["generators", "version", "parallel", "gitignore_generated"];
/// In the order in which their cases are numbered.
#[rustfmt::skip]
const TOP_FOLDERS: &[&str] = &[
    "sample", "secret", "invalid_output", "invalid_answer", "invalid_input", "valid_output",
    "testing_tool_test", "fuzz",
];
const MOST_COUNT: i64 = 100;

/// Names are paths below data/, with no ending.
#[derive(Default)]
pub struct Listing {
    pub rules: Vec<Rule>,
    /// For each case that only links to another: that one's place in `rules`.
    pub links: IndexMap<String, usize>,
    /// Each settings file of a folder, and its text.
    pub settings: Vec<(String, String)>,
    /// The files of each generator that is made of several. The first starts it.
    pub dependencies: HashMap<String, Vec<String>>,
    pub ignored_keys: Vec<String>,
}

/// How one case is made. A later field replaces the files of an earlier one.
pub struct Rule {
    pub name: String,
    /// Its file and line.
    pub place: String,
    pub command: Option<Command>,
    /// A case below generators/.
    pub copy: Option<String>,
    /// By ending.
    pub texts: Vec<(&'static str, String)>,
    /// From an ending to another of the same case.
    pub links: Vec<(&'static str, String)>,
    /// By ending: a regular expression that is to be found in that file.
    pub patterns: Vec<(&'static str, String)>,
    pub solution: Solution,
}

#[derive(Clone, Default)]
pub enum Solution {
    #[default]
    Accepted,
    None,
    /// By its path in the package.
    Named(String),
}

/// What a folder hands down.
#[derive(Clone, Default)]
struct Inherited {
    solution: Solution,
    salt: String,
    tries: Option<u32>,
}

struct Parser<'a> {
    fill_constants: &'a dyn Fn(&str) -> Result<String>,
    listing: Listing,
    names: HashSet<String>,
    /// For each use of a key so far: its rules, or `None` for a folder that is still being read.
    by_key: HashMap<String, Vec<Option<IndexSet<usize>>>>,
    numbered_cases: usize,
    number_width: usize,
}

pub fn read(top: &Node, fill_constants: &dyn Fn(&str) -> Result<String>) -> Result<Listing> {
    let (listing, names, by_key) = Default::default();
    let mut parser =
        Parser { fill_constants, listing, names, by_key, numbered_cases: 0, number_width: 0 };
    if !top.is_null() {
        if is_case(top) || !matches!(top.form, Form::Map(_)) || is_numbered(top) {
            return Err(top.fault("write `data:`, and below it `sample:` and `secret:`"));
        }
        parser.number_width = parser.count_numbered(top)?.to_string().len();
        parser.add_dependencies(top)?;
        parser.folder("", "", top, &Inherited::default())?;
    }
    Ok(parser.listing)
}

fn is_case(node: &Node) -> bool {
    let has_key = || CASE_KEYS.iter().chain(TEXT_ENDINGS).any(|key| node.get(key).is_some());
    node.is_null() || node.text().is_some() || has_key()
}

fn is_numbered(folder: &Node) -> bool {
    folder.get("data").is_some_and(|data| matches!(data.form, Form::List(_)))
}

fn children(folder: &Node) -> impl Iterator<Item = &(String, Node)> {
    folder.get("data").into_iter().flat_map(Node::items).flat_map(Node::entries)
}

fn numbered(number: usize, width: usize, key: &str) -> String {
    format!("{number:0width$}{}{key}", if key.is_empty() { "" } else { "-" })
}

impl Parser<'_> {
    fn add_dependencies(&mut self, top: &Node) -> Result<()> {
        for (name, files) in top.get("generators").map_or(&[][..], Node::entries) {
            let files = files.items().iter().map(|file| text_of(file, name).map(str::to_owned));
            let files: Vec<String> = files.collect::<Result<_>>()?;
            self.listing.dependencies.extend((!files.is_empty()).then(|| (name.clone(), files)));
        }
        Ok(())
    }

    fn count_numbered(&self, folder: &Node) -> Result<usize> {
        let count = |(_, child): &(String, Node)| match is_case(child) {
            true if is_numbered(folder) => self.counts(child).map(|counts| counts.len()),
            true => Ok(0),
            false => self.count_numbered(child),
        };
        children(folder).map(count).sum()
    }

    /// The values of `{count}`, one for each case that an entry stands for.
    fn counts(&self, case: &Node) -> Result<Vec<i64>> {
        let Some(count) = case.given("count") else { return Ok(vec![1]) };
        let range = |low: i64, high: i64| (low..=high).take(MOST_COUNT as usize + 1).collect();
        let counts: Option<Vec<i64>> = match &count.form {
            Form::List(items) => items.iter().map(Node::integer).collect(),
            Form::Text(text) => (text.split_once("..="))
                .and_then(|(low, high)| Some(range(low.parse().ok()?, high.parse().ok()?))),
            _ => count.integer().map(|high| range(1, high)),
        };
        let why = format!(
            "`count` is a number, a list or a range such as `2..=5`, of 1 to {MOST_COUNT} cases"
        );
        let is_sound = |counts: &Vec<i64>| (1..=MOST_COUNT as usize).contains(&counts.len());
        counts.filter(is_sound).ok_or_else(|| count.fault(why))
    }

    /// Refuses unknown keys too. `own` are those of this kind of entry.
    fn inherit(&mut self, node: &Node, own: &[&[&str]], parent: &Inherited) -> Result<Inherited> {
        let known = [&own.concat(), SHARED_KEYS].concat();
        for (key, value) in node.entries().iter().filter(|(key, _)| !known.contains(&&**key)) {
            // At the top, a key of one's own can hold anchors.
            if !own.contains(&TOP_KEYS) || nearest(key, known.iter().copied()).is_some() {
                let advice = suggest(key, known.iter().copied());
                return Err(value.fault(format!("unknown key `{key}`; {advice}")));
            }
            self.listing.ignored_keys.push(key.clone());
        }
        let mut inherited = parent.clone();
        if let Some(solution) = node.get("solution") {
            let path = solution.text().and_then(|path| path.trim().strip_prefix('/'));
            inherited.solution = match path {
                _ if solution.is_null() => Solution::None,
                Some(path) => Solution::Named(path.to_owned()),
                None => {
                    return Err(solution.fault("give a path such as /submissions/accepted/a.py"));
                }
            };
        }
        if let Some(salt) = node.given("random_salt") {
            inherited.salt = text_of(salt, "random_salt")?.to_owned();
        }
        inherited.tries = node.count_at("retries", 1..=100_000)?.or(parent.tries);
        Ok(inherited)
    }

    /// Claims a name in a folder, and returns its path.
    fn claim(&mut self, folder: &str, name: &str, node: &Node) -> Result<String> {
        let is_plain = |sign: char| sign.is_ascii_alphanumeric() || "_.-".contains(sign);
        let is_reserved = name == "test_group" || name.ends_with(".in");
        let path = if folder.is_empty() { name.to_owned() } else { format!("{folder}/{name}") };
        let why = if !(1..240).contains(&name.len())
            || name.starts_with(['.', '-'])
            || !name.chars().all(is_plain)
            || is_reserved
        {
            format!(
                "`{name}` cannot name a case or a folder; use letters, digits and `_.-`, with no ending"
            )
        } else if self.names.len() >= MAX_CASES {
            format!("a package may have {MAX_CASES} cases")
        } else if !self.names.insert(path.clone()) {
            format!("there are two cases named {path}")
        } else {
            return Ok(path);
        };
        Err(node.fault(why))
    }

    /// Returns the rules of all cases in it and below it.
    fn folder(
        &mut self,
        key: &str,
        path: &str,
        node: &Node,
        parent: &Inherited,
    ) -> Result<IndexSet<usize>> {
        let keys: &[&[&str]] =
            if path.is_empty() { &[FOLDER_KEYS, TOP_KEYS] } else { &[FOLDER_KEYS] };
        let inherited = self.inherit(node, keys, parent)?;
        let uses = self.by_key.entry(key.to_owned()).or_default();
        uses.push(None);
        let own_use = uses.len() - 1;
        for file in ["test_group.yaml", "testdata.yaml"] {
            let settings = node.get(file).filter(|settings| !settings.entries().is_empty());
            let name = Path::new(path).join(file).to_string_lossy().into_owned();
            self.listing.settings.extend(settings.map(|settings| (name, settings.as_yaml())));
        }
        let includes = node.get("include").map_or(&[][..], Node::items);
        let included = includes.iter().map(|include| self.included(include, path));
        let included: IndexSet<usize> =
            included.collect::<Result<Vec<_>>>()?.into_iter().flatten().collect();

        let mut rules = IndexSet::new();
        let children = self.in_order(node, path.is_empty())?;
        let folder_width =
            children.iter().filter(|(_, child)| !is_case(child)).count().to_string().len();
        let mut folders = 0;
        for (key, child) in children {
            if is_case(child) {
                rules.extend(self.cases(key, path, child, &inherited, is_numbered(node))?);
                continue;
            } else if !matches!(child.form, Form::Map(_)) {
                return Err(child.fault(format!("`{key}` is neither a case nor a folder")));
            }
            folders += 1;
            let name =
                if is_numbered(node) { numbered(folders, folder_width, key) } else { key.clone() };
            let below = self.claim(path, &name, child)?;
            rules.extend(self.folder(key, &below, child, &inherited)?);
        }
        for &rule in &included {
            let name =
                self.listing.rules[rule].name.rsplit('/').next().unwrap_or_default().to_owned();
            let name = self.claim(path, &name, &includes[0])?;
            self.listing.links.insert(name, rule);
        }
        rules.extend(included);
        self.by_key.get_mut(key).expect("added above")[own_use] = Some(rules.clone());
        Ok(rules)
    }

    /// A list keeps its order, and a map goes by its keys.
    fn in_order<'n>(&self, folder: &'n Node, is_top: bool) -> Result<Vec<&'n (String, Node)>> {
        let items = folder.get("data").map_or(&[][..], Node::items);
        let is_odd = |item: &&Node| match &item.form {
            Form::Map(entries) => is_numbered(folder) && entries.len() != 1,
            _ => true,
        };
        if let Some(odd) = items.iter().find(is_odd) {
            return Err(odd.fault("write `name: what it is`, and indent its keys further"));
        }
        let mut children: Vec<_> = children(folder).collect();
        let place = |key: &str| TOP_FOLDERS.iter().position(|known| *known == key);
        if let Some((key, odd)) = children.iter().find(|(key, _)| is_top && place(key).is_none()) {
            let advice = suggest(key, TOP_FOLDERS.iter().copied());
            return Err(odd.fault(format!("data/ has no folder `{key}`; {advice}")));
        }
        if !is_numbered(folder) {
            children.sort_by_key(|(key, _)| (place(key).filter(|_| is_top), key));
        }
        Ok(children)
    }

    fn included(&self, include: &Node, folder: &str) -> Result<IndexSet<usize>> {
        let key = text_of(include, "include")?;
        let why = match self.by_key.get(key).map(Vec::as_slice) {
            Some([Some(rules)]) => return Ok(rules.clone()),
            Some([None]) => "which holds it, so the includes go round in a circle",
            Some(_) => "which is the key of several cases or folders",
            None => {
                "but no case or folder before it has that key; includes cannot go forward, or in a circle"
            }
        };
        Err(include.fault(format!("{folder} includes `{key}`, {why}")))
    }

    /// One entry is several cases if it has a `count`.
    fn cases(
        &mut self,
        key: &str,
        folder: &str,
        node: &Node,
        parent: &Inherited,
        is_numbered: bool,
    ) -> Result<IndexSet<usize>> {
        let inherited = self.inherit(node, &[CASE_KEYS, TEXT_ENDINGS], parent)?;
        let counts = self.counts(node)?;
        let spread =
            counts.iter().max().zip(counts.iter().min()).map(|(high, low)| high.abs_diff(*low));
        let longest = counts.iter().map(|count| count.to_string().len()).max();
        let width = longest.filter(|_| spread == Some(counts.len() as u64 - 1)).unwrap_or(0);
        let command = node.given("generate").and_then(Node::text).unwrap_or_default();
        let are_alike = !command.contains("{count}") && !command.contains("{seed");
        let mut rules = IndexSet::new();
        for count in counts {
            self.numbered_cases += usize::from(is_numbered);
            let mut name = match is_numbered {
                true => numbered(self.numbered_cases, self.number_width, key),
                false => key.to_owned(),
            };
            name.extend(node.given("count").map(|_| format!("-{count:0width$}")));
            let name = self.claim(folder, &name, node)?;
            let rule = self.rule(name.clone(), node, &inherited, count)?;
            if let Some(&first) = rules.first().filter(|_| are_alike) {
                self.listing.links.insert(name, first);
            }
            let own = self.listing.rules.len();
            self.listing.rules.push(rule);
            self.by_key.entry(key.to_owned()).or_default().push(Some([own].into()));
            rules.insert(own);
        }
        Ok(rules)
    }

    fn rule(&self, name: String, node: &Node, inherited: &Inherited, count: i64) -> Result<Rule> {
        let text = |key| node.given(key).map(|value| text_of(value, key)).transpose();
        let copied = node.text().and_then(|text| text.strip_suffix(".in"));
        let copy = copied.or(text("copy")?).map(str::to_owned);
        let mut command = None;
        if let Some(written) = node.text().filter(|_| copied.is_none()).or(text("generate")?) {
            let mut filled = (self.fill_constants)(written)?;
            if node.given("count").is_some() {
                filled = filled.replace("{count}", &count.to_string());
            }
            let parsed =
                Command::new(&filled, &inherited.salt, count, inherited.tries.unwrap_or(1));
            command = Some(parsed.map_err(|why| node.fault(format!("{name}: {why}")))?);
        }
        let (mut texts, mut links) = (Vec::new(), Vec::new());
        for (ending, value) in TEXT_ENDINGS.iter().filter_map(|own| Some((*own, node.given(own)?)))
        {
            let target = value.get("link").and_then(Node::text).filter(|_| ending.contains('.'));
            match (target, &value.form) {
                (Some(target), _) if TEXT_ENDINGS.contains(&target) => {
                    links.push((ending, target.to_owned()))
                }
                (_, Form::Map(_)) if ending == "yaml" => texts.push((ending, value.as_yaml())),
                _ => {
                    let text = text_of(value, ending)?;
                    let end = if text.is_empty() || text.ends_with('\n') { "" } else { "\n" };
                    texts.push((ending, format!("{text}{end}")));
                }
            }
        }
        let has_input = ["in", "in.download"].iter().any(|ending| node.given(ending).is_some());
        if command.is_none() && copy.is_none() && !has_input {
            return Err(node.fault(format!("{name} needs `generate`, `copy` or `in`")));
        }
        let mut patterns = Vec::new();
        if let Some(wanted) = node.given("match") {
            let of_input = wanted.get("in").or(wanted.entries().is_empty().then_some(wanted));
            for (ending, listed) in [("in", of_input), ("ans", wanted.get("ans"))] {
                for pattern in listed.into_iter().flat_map(Node::items) {
                    patterns.push((ending, text_of(pattern, "match")?.to_owned()));
                }
            }
        }
        let solution = inherited.solution.clone();
        Ok(Rule { name, place: node.place(), command, copy, texts, links, patterns, solution })
    }
}

fn text_of<'n>(node: &'n Node, key: &str) -> Result<&'n str> {
    node.text().ok_or_else(|| node.fault(format!("`{key}` takes a text; put it in quotes")))
}
