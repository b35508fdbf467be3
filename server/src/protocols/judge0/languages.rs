//! Judge0's IDs for languages. Its several versions and compilers of one are all the same here.

pub struct Language {
    pub ids: &'static [u64],
    /// The judge's name for it.
    pub name: &'static str,
    /// Judge0's name. Some clients find a language by the start of that.
    pub title: &'static str,
    pub source_file: &'static str,
}

/// A zip with the scripts `compile` and `run`, in place of a source.
pub const MULTI_FILE: u64 = 89;

const fn language(
    ids: &'static [u64],
    name: &'static str,
    title: &'static str,
    source_file: &'static str,
) -> Language {
    Language { ids, name, title, source_file }
}

pub static LANGUAGES: [Language; 14] = [
    language(&[46], "bash", "Bash", "script.sh"),
    language(&[48, 49, 50, 75, 103, 104, 110], "c", "C", "main.c"),
    language(&[51], "csharp", "C#", "Main.cs"),
    language(&[52, 53, 54, 76, 105], "cpp", "C++", "main.cpp"),
    language(&[60, 95, 106, 107], "go", "Go", "main.go"),
    language(&[62, 91], "java", "Java", "Main.java"),
    language(&[63, 93, 97, 102], "javascript", "JavaScript", "script.js"),
    language(&[78, 111], "kotlin", "Kotlin", "Main.kt"),
    language(&[MULTI_FILE], "bash", "Multi-file program", ""),
    language(&[67], "pascal", "Pascal", "main.pas"),
    language(&[71, 92, 100, 109, 113], "python", "Python", "script.py"),
    language(&[72], "ruby", "Ruby", "script.rb"),
    language(&[73, 108], "rust", "Rust", "main.rs"),
    language(&[74, 94, 101], "typescript", "TypeScript", "script.ts"),
];

impl Language {
    pub fn with_id(id: u64) -> Option<&'static Self> {
        LANGUAGES.iter().find(|language| language.ids.contains(&id))
    }

    pub fn is_compiled(&self) -> bool {
        !["bash", "javascript", "python", "ruby"].contains(&self.name)
    }
}
