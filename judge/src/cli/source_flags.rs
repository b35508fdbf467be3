//! The flags of `run`, `exec` and `stress` that say how to take and build the contestant's source.

use crate::spelling::Words;
use crate::tools::SourceReader;

#[derive(clap::Args)]
pub struct SourceFlags {
    /// The language of the source [default: by its ending]
    #[arg(long, value_name = "NAME")]
    language: Option<String>,
    /// Turn on the language's checks, such as sanitizers, and relax the limits to suit
    #[arg(long)]
    debug: bool,
    /// More words for the compiler, such as "-DLOCAL -Wall"; may be repeated
    #[arg(long, value_name = "WORDS", allow_hyphen_values = true)]
    flags: Vec<Words>,
}

impl SourceFlags {
    pub fn reader(&self) -> SourceReader {
        let flags = self.flags.iter().flat_map(|words| words.0.clone()).collect();
        SourceReader { language: self.language.clone(), function: false, debug: self.debug, flags }
    }

    /// As a command must repeat them.
    pub fn given(&self) -> Vec<String> {
        let SourceReader { language, debug, flags, .. } = self.reader();
        let mut words = Vec::new();
        words.extend(language.into_iter().flat_map(|name| ["--language".into(), name]));
        words.extend(debug.then(|| "--debug".into()));
        if !flags.is_empty() {
            // `join` would quote a word such as `-DN=5`, and the whole is quoted once more.
            let plain = flags.join(" ");
            let is_plain = shell_words::split(&plain).is_ok_and(|split| split == flags);
            words.extend([
                "--flags".into(),
                if is_plain { plain } else { shell_words::join(flags) },
            ]);
        }
        words
    }
}
