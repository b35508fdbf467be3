//! Finds where a compiled program starts. A compiler can succeed and leave nothing to run, as for a
//! library; that is the source's fault, and so CE.

use std::collections::HashMap;
use std::path::Path;

use super::bundle::Files;
use super::class_file::{Class, Main};
use super::program::BINARY;
use crate::file::PathText;
use crate::language::{Language, Source};

/// For a language whose compiled file is started directly.
pub fn require_binary(files: &Files, language: &Language) -> Result<(), &'static str> {
    let is_there = files.iter().any(|(name, file)| name == Path::new(BINARY) && can_start(file));
    match is_there || language.commands.run[0] != "{binary}" {
        true => Ok(()),
        false => Err("the source compiles, but to a library or to nothing; \
                      it must be a program, with a main function"),
    }
}

/// Whether it is a script, or an ELF file with an entry point. Of other formats only those of
/// libraries are refused, as the kernel may have been taught to start more.
fn can_start(file: &[u8]) -> bool {
    match file {
        [0x7f, b'E', b'L', b'F', ..] => {
            file.get(24..28).is_some_and(|entry| entry.iter().any(|&byte| byte != 0))
        }
        _ => !file.is_empty() && !file.starts_with(b"!<arch>"),
    }
}

/// What `{class}` stands for.
pub fn main_class(files: &Files, source: &Source) -> Result<String, String> {
    let stem = |path: &Path| path.stem().into_owned();
    let ending_in =
        |ending: &'static str| files.iter().filter(move |(name, _)| name.ending() == ending);
    let (commands, first) = (&source.language.commands, stem(&source.starting_order()[0]));
    if commands.compile.is_none()
        || !commands.run.iter().any(|word| word.contains("{class}"))
        || ending_in("jar").next().is_some()
    {
        return Ok(if commands.named_by_class { first } else { "Main".into() });
    }
    let classes: Vec<Class> =
        ending_in("class").filter_map(|(_, file)| Class::read(file)).collect();
    // A Java file is named after its public class, and Kotlin makes `MainKt` of `main.kt`.
    choose(&classes, &[&first, &format!("{first}Kt"), "Main", &stem(&source.path)])
}

/// The class with a `main` that has the earliest of the `preferred` names, or else the only one.
fn choose(classes: &[Class], preferred: &[&str]) -> Result<String, String> {
    let by_name: HashMap<&str, &Class> =
        classes.iter().map(|class| (&*class.name, class)).collect();
    let rank = |class: &Class| -> Option<(Main, usize, bool)> {
        let own_name = class.name.rsplit('.').next()?;
        let place = preferred.iter().position(|name| name.eq_ignore_ascii_case(own_name));
        // A class that is asked for by name may inherit its `main`.
        let line = std::iter::successors(Some(class), |class| by_name.get(&*class.parent).copied());
        let main = line.take(if place.is_some() { 64 } else { 1 }).find_map(|class| class.main)?;
        Some((main, place.unwrap_or(usize::MAX), own_name.contains('$')))
    };
    let Some(best) = classes.iter().filter_map(rank).min() else {
        return Err("the source compiles, but has no main function to start; \
                    in Java that is `public static void main(String[] args)`"
            .into());
    };
    let equals = classes.iter().filter(|class| rank(class) == Some(best));
    let mut names: Vec<&str> = equals.map(|class| &*class.name).collect();
    names.sort_unstable();
    match names[..] {
        [only] => Ok(only.to_owned()),
        _ => Err(format!(
            "several classes have a `main`, such as {} and {}; \
             make the one that starts the program public, or name it Main",
            names[0], names[1]
        )),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_public_class_starts_then_main_then_the_only_one() {
        // A `!` marks a class with a `main`, and a `<` its parent.
        for (classes, starts) in [
            ("Pair! Main! Public!", Ok("Public")),
            ("Pair! a.Main! Public", Ok("a.Main")),
            ("Pair Public$In!", Ok("Public$In")),
            ("Pair! Pair$In!", Ok("Pair")),
            ("Base! Other! Public<Base", Ok("Public")),
            ("Base! Derived<Base", Ok("Base")),
            ("B! A!", Err("such as A and B")),
            ("Main<Main", Err("no main")),
        ] {
            let class = |word: &str| {
                let (name, parent) = word.split_once('<').unwrap_or((word, ""));
                let main = name.ends_with('!').then_some(Main::Classic);
                Class { name: name.replace('!', ""), parent: parent.into(), main }
            };
            let all: Vec<Class> = classes.split(' ').map(class).collect();
            match (choose(&all, &["Public", "Main"]), starts) {
                (Ok(chosen), Ok(starts)) => assert_eq!(chosen, starts),
                (Err(why), Err(words)) => assert!(why.contains(words), "{why}"),
                (chosen, _) => panic!("{classes}: {chosen:?}"),
            }
        }
    }
}
