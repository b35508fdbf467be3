//! Precompiles standard headers, which are most of a contest source's compile time.
//!
//! A source gets only headers that it includes itself, before anything of its own. So the compiler
//! sees the same declarations either way, and a missing `#include` is still an error.

use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::Instant;

use super::aid::Aid;
use super::compiler::{Compiler, Extras};
use super::program::BINARY;
use crate::cache::Key;
use crate::error::{Context, Result};
use crate::language::Source;
use crate::units::MIB;

/// A cache smaller than this would drop the header before it had paid for itself.
const SMALLEST_CACHE: u64 = 256 * MIB;
/// Making one costs two or three plain compiles, so it waits for a second source that can use it.
const SOURCES_TO_WAIT_FOR: usize = 2;
/// Over a smaller set that also fits, it saves only a tenth of what it costs.
const SOURCES_TO_WAIT_FOR_A_LARGER: usize = 16;
/// gcc takes a file for a header by its ending, and then writes it precompiled.
const NAME: &str = "precompiled.hpp";

/// Headers that mean the same in any order.
const STANDARD: &str = "algorithm any array atomic bit bitset cassert cctype cerrno cfloat \
    charconv chrono cinttypes climits cmath compare complex concepts cstdarg cstddef cstdint cstdio \
    cstdlib cstring ctime cwchar deque exception forward_list fstream functional initializer_list \
    iomanip ios iosfwd iostream istream iterator limits list locale map memory mutex numbers numeric \
    optional ostream queue random ranges regex set span sstream stack stdexcept string string_view \
    thread tuple type_traits typeinfo unordered_map unordered_set utility valarray variant vector \
    assert.h ctype.h float.h inttypes.h limits.h math.h memory.h stdint.h stdio.h stdlib.h string.h \
    time.h unistd.h bits/stdc++.h";

#[derive(Clone)]
pub struct Header {
    pub flags: Vec<String>,
    pub readable: Vec<PathBuf>,
}

impl Compiler<'_> {
    /// The first of the language's sets of headers that the source includes all of.
    pub(super) fn precompiled_header(&self, source: &Source) -> Result<Option<Arc<Header>>> {
        let (builder, sets) = (self.builder, &self.language.commands.precompiled_headers);
        if sets.is_empty() || source.units.len() > 1 || builder.cache.cap() < SMALLEST_CACHE {
            return Ok(None);
        }
        let text = String::from_utf8_lossy(source.text());
        let leading = leading_includes(&text);
        let fits = |set: &&Vec<String>| {
            let is_known = |name: &&&str| {
                STANDARD.split(' ').chain(set.iter().map(String::as_str)).any(|it| it == **name)
            };
            set.iter().all(|name| {
                leading.iter().take_while(is_known).any(|included| included == name)
                    && !source.files.keys().any(|own| own.ends_with(name))
            })
        };
        let mut fitting = sets.iter().filter(fits).peekable();
        while let Some(set) = fitting.next() {
            let key = self.key(Key::of(&("precompiled header", set)));
            let wanted = match fitting.peek() {
                Some(smaller) if smaller.iter().all(|name| set.contains(name)) => {
                    SOURCES_TO_WAIT_FOR_A_LARGER
                }
                _ => SOURCES_TO_WAIT_FOR,
            };
            if builder.count_users(key, source, wanted) < wanted {
                continue;
            }
            // The cache may have dropped it since.
            let still_holds = |known: &Result<Aid<Header>>| match known {
                Ok(Aid::Ready(header)) => header.readable.iter().all(|path| path.exists()),
                Ok(lacking) => !lacking.is_worth_another_try(),
                Err(_) => false,
            };
            let header = builder.headers.get(key, still_holds, || self.fetch_or_make(set, key))?;
            return Ok(header.ready());
        }
        Ok(None)
    }

    fn fetch_or_make(&self, set: &[String], key: Key) -> Result<Aid<Header>> {
        let cache = &self.builder.cache;
        let text: String = set.iter().map(|name| format!("#include <{name}>\n")).collect();
        let mut stored = cache.sound_file(key);
        if stored.is_none() {
            let mut source = Source::from_text(Path::new(NAME), self.language, b"");
            source.files = [(NAME.into(), text.clone().into_bytes())].into();
            source.units = vec![NAME.into()];
            let workspace = match self.attempt(&source, &Extras::default())? {
                Err(refusal) if !refusal.is_final => return Ok(Aid::FailedAt(Instant::now())),
                attempt => attempt.ok(),
            };
            match workspace.as_ref().map(|made| made.take(BINARY)).transpose()?.flatten() {
                Some(made) => cache.store_bytes(key, made),
                None => cache.store_bytes(key, std::io::empty()),
            }
            stored = cache.sound_file(key);
        }
        let stored = match stored {
            Some(path) if path.metadata().is_ok_and(|file| file.len() > MIB) => path,
            Some(_) => return Ok(Aid::Refused),
            None => return Ok(Aid::FailedAt(Instant::now())),
        };
        let folder = self.builder.sandbox.scratch().fresh_folder("header")?;
        // The compiler reads the text if it cannot use the precompiled file beside it.
        let header = folder.join(NAME);
        std::fs::write(&header, text)
            .and_then(|()| std::os::unix::fs::symlink(&stored, folder.join(format!("{NAME}.gch"))))
            .trying_to("link the precompiled header")?;
        Ok(Aid::Ready(Arc::new(Header {
            flags: vec!["-include".into(), header.to_string_lossy().into_owned()],
            readable: vec![folder, stored],
        })))
    }
}

/// The `#include <…>` lines that only comments come before. A macro or a pragma would apply to the
/// headers after it.
fn leading_includes(text: &str) -> Vec<&str> {
    let (mut names, mut rest) = (Vec::new(), text);
    while let Some(after) = past_comments(rest) {
        let directive = after.strip_prefix('#').map(|line| line.trim_start_matches([' ', '\t']));
        let include = directive.and_then(|line| {
            let name = line.strip_prefix("include")?.trim_start_matches([' ', '\t']);
            name.strip_prefix('<')?.split_once('>')
        });
        let Some((name, after)) = include else { break };
        names.push(name);
        // The compiler ignores the rest of the line, even if that is another `#include`.
        let end_of_line = after.lines().next().unwrap_or("").trim();
        if !end_of_line.is_empty() && !end_of_line.starts_with("//") {
            break;
        }
        rest = after;
    }
    names
}

/// `None` where a line splice or a lone carriage return could move a comment's end.
fn past_comments(text: &str) -> Option<&str> {
    let mut rest = text.trim_ascii_start();
    while let Some((comment, after)) = [("//", "\n"), ("/*", "*/")]
        .into_iter()
        .find_map(|(opening, closing)| rest.strip_prefix(opening)?.split_once(closing))
    {
        let has_return = comment.trim_end().replace("\r\n", "").contains('\r');
        if comment.contains('\\') || comment.contains("??/") || has_return {
            return None;
        }
        rest = after.trim_ascii_start();
    }
    Some(rest)
}

#[cfg(test)]
mod tests {
    use super::leading_includes;

    #[test]
    fn only_comments_and_includes_may_come_first() {
        for (start, usable) in [
            ("", true),
            ("// by me\r\n/* a\n b */\n\n", true),
            ("#include<map> // for counts\r\n", true),
            ("#include <map> ", false),
            ("#include <map> /* a\n */ ", false),
            ("#include \"mine.h\"\n", false),
            ("#define _GLIBCXX_DEBUG\n", false),
            ("#pragma GCC optimize(\"O3\")\n", false),
            ("// joined \\\n", false),
            ("/* never closed\n", false),
        ] {
            let text = format!("{start}# include <vector>\nint main() {{}}");
            assert_eq!(leading_includes(&text).contains(&"vector"), usable, "{start}");
        }
    }
}
