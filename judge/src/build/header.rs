//! Precompiles a header such as `bits/stdc++.h`, which is most of a contest source's compile time.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::program::BINARY;
use super::{Compiler, Memo};
use crate::cache::Key;
use crate::error::{Context, Result};
use crate::language::Source;
use crate::units::MIB;

/// A cache smaller than this would drop the header before it had paid for itself.
const SMALLEST_CACHE: u64 = 256 * MIB;

#[derive(Default)]
pub struct Headers {
    ready: Memo<Result<Option<Arc<Header>>>>,
    /// The first source that could have used each header.
    first_users: Memo<Key>,
}

pub struct Header {
    pub flags: Vec<String>,
    pub readable: Vec<PathBuf>,
}

impl Compiler<'_> {
    /// Making it costs about three plain compiles, so it waits for a second source that can use it.
    pub(super) fn precompiled_header(&self, source: &Source) -> Result<Option<Arc<Header>>> {
        let (cache, headers) = (&self.builder.cache, &self.builder.headers);
        let Some(name) = &self.language.commands.precompiled_header else { return Ok(None) };
        let has_own = source.files.keys().any(|path| path.ends_with(name));
        if source.units.len() > 1
            || has_own
            || !starts_by_including(source.text(), name)
            || cache.cap() < SMALLEST_CACHE
        {
            return Ok(None);
        }
        let [key, first_use] = ["header", "first use"].map(|what| self.key(Key::of(&what)));
        let first_user = headers.first_users.get(
            first_use,
            |_| true,
            || {
                cache.load(first_use).unwrap_or_else(|| {
                    cache.store(first_use, &source.key());
                    source.key()
                })
            },
        );
        if first_user == source.key() {
            return Ok(None);
        }
        // The cache may have dropped it since.
        let is_there = |ready: &Result<Option<Arc<Header>>>| {
            let exists = |header: &Arc<Header>| header.readable.iter().all(|path| path.exists());
            ready.as_ref().is_ok_and(|header| header.as_ref().is_none_or(exists))
        };
        headers.ready.get(key, is_there, || self.fetch_or_make(name, key))
    }

    fn fetch_or_make(&self, name: &str, key: Key) -> Result<Option<Arc<Header>>> {
        let cache = &self.builder.cache;
        let mut stored = cache.sound_file(key);
        if stored.is_none() {
            // gcc takes a file for a header by its ending, and then writes it precompiled.
            let mut source = Source::from_text(
                Path::new(""),
                self.language,
                format!("#include <{name}>\n").as_bytes(),
            );
            source.files = [("all.hpp".into(), source.text().to_vec())].into();
            source.units = vec!["all.hpp".into()];
            // A compiler that cannot make one leaves an empty entry, and is not asked again.
            match self
                .attempt(&source, &[], &[])?
                .ok()
                .map(|workspace| workspace.take(BINARY))
                .transpose()?
                .flatten()
            {
                Some(made) => cache.store_bytes(key, made),
                None => cache.store_bytes(key, std::io::empty()),
            }
            stored = cache.sound_file(key);
        }
        let Some(stored) = stored.filter(|path| path.metadata().is_ok_and(|file| file.len() > MIB))
        else {
            return Ok(None);
        };
        let folder = self.builder.sandbox.scratch().fresh_folder("header")?;
        let link = folder.join(format!("{name}.gch"));
        std::fs::create_dir_all(link.parent().unwrap_or(&folder))
            .and_then(|()| std::os::unix::fs::symlink(&stored, &link))
            .trying_to("link the precompiled header")?;
        Ok(Some(Arc::new(Header {
            flags: vec![format!("-I{}", folder.display())],
            readable: vec![folder, stored],
        })))
    }
}

/// Whether only comments come before the header. A macro or a pragma there would apply to it.
fn starts_by_including(text: &[u8], name: &str) -> bool {
    let text = String::from_utf8_lossy(text);
    let mut rest = text.trim_start();
    loop {
        let comment = [("//", "\n"), ("/*", "*/")]
            .into_iter()
            .find_map(|(opening, closing)| rest.strip_prefix(opening)?.split_once(closing));
        match comment {
            // A line splice or a lone carriage return can move a comment's end.
            Some((comment, _))
                if comment.contains('\\')
                    || comment.trim_end().replace("\r\n", "").contains('\r') =>
            {
                return false;
            }
            Some((_, after)) => rest = after.trim_start(),
            None => break,
        }
    }
    let first_line: String = rest.lines().next().unwrap_or("").split_whitespace().collect();
    first_line.starts_with(&format!("#include<{name}>"))
}

#[cfg(test)]
mod tests {
    use super::starts_by_including;

    #[test]
    fn only_comments_may_come_first() {
        for (start, usable) in [
            ("", true),
            ("// by me\r\n/* a\n b */\n\n", true),
            ("#define _GLIBCXX_DEBUG\n", false),
            ("#pragma GCC optimize(\"O3\")\n", false),
            ("// joined \\\n", false),
            ("/* never closed\n", false),
        ] {
            let text = format!("{start}# include <bits/stdc++.h>\nint main() {{}}");
            assert_eq!(starts_by_including(text.as_bytes(), "bits/stdc++.h"), usable, "{start}");
        }
    }
}
