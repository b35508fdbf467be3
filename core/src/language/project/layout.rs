//! Lets a project's files find each other as they did in its author's editor, whose settings the
//! judge does not read.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use crate::language::Source;
use crate::language::includes::{included_names, without_dots};

const PYTHON_STARTER: &str = "judge_start.py";

impl Source {
    pub(super) fn lay_out(&mut self) {
        self.bring_data_files();
        match &*self.language.family {
            "python" | "pypy" => self.start_in_package(),
            "java" | "kotlin" => self.put_resources_on_class_path(),
            _ => self.forward_includes(),
        }
    }

    /// Has the program find its files that are not code in its working folder. Its author may have
    /// run it in any folder above the main file, and the nearest counts.
    pub fn bring_data_files(&mut self) {
        let is_data = |path: &&PathBuf| {
            !(self.units.contains(path) || self.is_code(path) || self.language.is_header(path))
        };
        let data: Vec<&PathBuf> = self.files.keys().filter(is_data).collect();
        let mut placed = BTreeMap::<PathBuf, PathBuf>::new();
        for folder in self.units[0].ancestors().skip(1) {
            for own in &data {
                let Ok(name) = own.strip_prefix(folder) else { continue };
                if is_free(&placed, name) {
                    placed.insert(name.to_owned(), own.to_path_buf());
                }
            }
        }
        self.data = placed;
    }

    /// The compiler looks last at the top, so a header elsewhere, as in `include/`, gets a forwarder
    /// there. Windows and macOS find a name in any case.
    fn forward_includes(&mut self) {
        if self.language.commands.headers.is_empty() {
            return;
        }
        let plain = |name: &str| PathBuf::from(name.replace('\\', "/").to_lowercase());
        let own: Vec<_> =
            self.files.keys().map(|path| (plain(&path.to_string_lossy()), path.clone())).collect();
        for (_, includer) in own.iter().filter(|(_, path)| !self.data.contains_key(path)) {
            for name in included_names(&self.files[includer]) {
                let beside = without_dots(&includer.with_file_name(&name));
                let is_plain = name.split('/').all(|part| !matches!(part, "" | "." | ".."));
                let mut meant = own.iter().filter(|(path, _)| path.ends_with(plain(&name)));
                if let (Some((_, header)), None) = (meant.next(), meant.next())
                    && is_plain
                    && !self.files.contains_key(&beside)
                    && is_free(&self.files, name.as_ref())
                {
                    let top = "../".repeat(name.matches('/').count());
                    let line = format!("#include \"{top}{}\"\n", header.display());
                    self.files.insert(name.into(), line.into_bytes());
                }
            }
        }
    }

    /// Python looks for modules only beside a script. A main file in a folder may also import
    /// from the folders above, or from its package.
    fn start_in_package(&mut self) {
        let main = &self.units[0];
        let folders: Vec<&Path> = main.ancestors().skip(1).collect();
        if folders.len() < 2 || self.units.len() < 2 {
            return;
        }
        let is_package = |folder: &&&Path| self.files.contains_key(&folder.join("__init__.py"));
        let depth = folders[..folders.len() - 1].iter().take_while(is_package).count();
        let package = folders[0].strip_prefix(folders[depth.max(1)]).expect("it lies above");
        let package = package.to_string_lossy().replace('/', ".");
        // In a package `calc`, the name `calc` means the package and not its `calc.py`.
        let search = [folders[depth]].into_iter().chain(folders.iter().copied());
        let quoted = |text: &str| serde_json::Value::from(text).to_string();
        let search: Vec<String> = search.map(|folder| quoted(&folder.to_string_lossy())).collect();
        let starter = format!(
            "import sys\n\
             __file__ = sys.argv[0] = sys.path[0] + '/' + {}\n\
             __package__ = {}\n\
             sys.path[:1] = [sys.path[0] + '/' + folder for folder in [{}]]\n\
             exec(compile(open(__file__, 'rb').read(), __file__, 'exec'))\n",
            quoted(&main.to_string_lossy()),
            quoted(&package),
            search.join(", ")
        );
        self.files.insert(PYTHON_STARTER.into(), starter.into_bytes());
        self.entry = Some(PYTHON_STARTER.into());
    }

    /// Maven, Gradle and editors copy these beside the classes.
    fn put_resources_on_class_path(&mut self) {
        for own in Vec::from_iter(self.data.values().cloned()) {
            let is_root =
                |folder: &&Path| ["resources", "java", "src"].iter().any(|it| folder.ends_with(it));
            let root = own.ancestors().skip(1).find(is_root);
            let name = root.and_then(|root| own.strip_prefix(root).ok());
            if let Some(name) = name.filter(|name| is_free(&self.files, name)) {
                self.files.insert(name.to_owned(), self.files[&own].clone());
            }
        }
    }
}

/// Whether a file can have this name among `files`, none of which is it, above it or below it.
fn is_free<T>(files: &BTreeMap<PathBuf, T>, name: &Path) -> bool {
    let next = files.range(name.to_owned()..).next();
    !name.ancestors().any(|folder| files.contains_key(folder))
        && !next.is_some_and(|(other, _)| other.starts_with(name))
}
