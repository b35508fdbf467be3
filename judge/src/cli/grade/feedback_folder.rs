//! The folder of `grade --feedback`. The judge keeps its own pages there up to date, and touches no
//! other file.

use std::collections::BTreeSet;
use std::fs::{self, File};
use std::io::{self, Write};
use std::path::Path;

use crate::atomic_file::draft_beside;
use crate::cli::destination::{Destination, NOT_OWN};
use crate::cli::output::fenced;
use crate::error::{Context, Result, refuse};
use crate::model::Reveal;
use crate::printable::printable;
use crate::report::grade::feedback::{self, file_name, is_page};
use crate::tools::grade::{Gradebook, Person};

/// Makes the folder, and refuses now if a page would replace a file of the user's.
pub fn prepare(folder: &Path, people: &[Person]) -> Result<()> {
    let pages = fs::create_dir_all(folder)
        .and_then(|()| draft_beside(&folder.join("page")))
        .and_then(|_| own_pages(folder))
        .at(format_args!("--feedback: cannot write in {}", folder.display()))?;
    // Some file systems take `Ana.html` for `ana.html`.
    let pages: BTreeSet<String> = pages.iter().map(|page| page.to_lowercase()).collect();
    for name in people.iter().map(|person| file_name(&person.name)) {
        let path = folder.join(&name);
        if path.symlink_metadata().is_ok() && !pages.contains(&name.to_lowercase()) {
            refuse!("--feedback: cannot write {}: {NOT_OWN}", path.display());
        }
    }
    Ok(())
}

/// The pages of people who are no longer in the class are removed: they may hold secret cases. One
/// page that cannot be written costs no other.
pub fn write(folder: &Path, book: &Gradebook, reveal: Reveal) -> Result<()> {
    let mut stale = own_pages(folder).reading(folder)?;
    let mut had_page = BTreeSet::new();
    for person in &book.grading.class.people {
        had_page.extend(stale.take(&file_name(&person.name)));
    }
    let removed = stale.iter().map(|name| {
        let shown = printable(folder.join(name).display().to_string());
        fs::remove_file(folder.join(name)).trying_to(format_args!("remove {shown}"))?;
        let tell =
            |out: &mut dyn Write| writeln!(out, "removed {shown}, as no one has that name now");
        Ok(_ = fenced(&mut io::stderr(), tell))
    });
    let written = book.rows().map(|row| {
        let name = file_name(&row.person.name);
        let write = |out: &mut dyn Write| feedback::write(out, &book.feedback(&row, reveal)?);
        Destination::File(folder.join(&name))
            .tried(|_| had_page.contains(&name))
            .and_then(|page| page.write(write))
            .writing(&folder.join(&name))
    });
    removed.chain(written).fold(Ok(()), Result::and)
}

fn own_pages(folder: &Path) -> io::Result<BTreeSet<String>> {
    let own = |entry: fs::DirEntry| {
        let name = entry.file_name().into_string().ok()?;
        let is_file = entry.file_type().is_ok_and(|kind| kind.is_file());
        (is_file && is_page(&File::open(entry.path()).ok()?, &name)).then_some(name)
    };
    Ok(folder.read_dir()?.flatten().filter_map(own).collect())
}
