//! Lets the tests of one run share the toolchains that were found, the programs that were compiled and
//! the digest of the judge, and nothing else. Each test borrows a cache for itself, which holds no other
//! test's results, validations or generated files.

use std::collections::{BTreeMap, HashSet};
use std::ffi::OsString;
use std::fs;
use std::path::{Path, PathBuf};
use std::sync::{LazyLock, Mutex};

use crate::test_dir::{JUDGE, TestDir, column};

const ENTRIES: &str = "entries-1";

/// New for each run, and removed at its end.
static FOLDER: LazyLock<PathBuf> = LazyLock::new(|| {
    extern "C" fn remove() {
        _ = fs::remove_dir_all(&*FOLDER);
    }
    let folder = tempfile::tempdir_in(env!("CARGO_TARGET_TMPDIR")).unwrap().keep();
    // SAFETY: `remove` does not unwind.
    unsafe { libc::atexit(remove) };
    folder
});

/// A judge that has not stored this reads all of its own binary.
static JUDGES_DIGEST: LazyLock<[u8; blake3::OUT_LEN]> =
    LazyLock::new(|| blake3::hash(&fs::read(JUDGE).unwrap()).into());

/// The names of the shared entries. Each is a file in `FOLDER`, and a hard link in the caches.
static SHARED: Mutex<Vec<OsString>> = Mutex::new(Vec::new());
/// A cache is lent again, as a new one would need a link to every entry.
static IDLE: Mutex<Vec<(PathBuf, usize)>> = Mutex::new(Vec::new());

pub struct BorrowedCache {
    pub folder: PathBuf,
    /// How many of the shared entries it has been given.
    given: usize,
}

impl BorrowedCache {
    pub fn new() -> Self {
        let idle = IDLE.lock().unwrap().pop();
        let (folder, given) =
            idle.unwrap_or_else(|| (tempfile::tempdir_in(&*FOLDER).unwrap().keep(), 0));
        fs::create_dir_all(folder.join(ENTRIES)).unwrap();
        let shared = SHARED.lock().unwrap();
        for name in &shared[given..] {
            // It may have made this one itself.
            _ = fs::hard_link(FOLDER.join(name), folder.join(ENTRIES).join(name));
        }
        Self { folder, given: shared.len() }
    }
}

impl Drop for BorrowedCache {
    fn drop(&mut self) {
        // A test that failed may have left a judge running, which could still store a result.
        if std::thread::panicking() {
            return;
        }
        let shared: HashSet<OsString> = SHARED.lock().unwrap().iter().cloned().collect();
        for entry in self.folder.join(ENTRIES).read_dir().unwrap().map(Result::unwrap) {
            let (name, path) = (entry.file_name(), entry.path());
            if shared.contains(&name) {
                continue;
            }
            let bytes = fs::read(&path).unwrap();
            if !is_program(&bytes) && !is_toolchain(&bytes) && !bytes.starts_with(&*JUDGES_DIGEST) {
                fs::remove_file(path).unwrap();
            } else if fs::hard_link(path, FOLDER.join(&name)).is_ok() {
                SHARED.lock().unwrap().push(name);
            }
        }
        IDLE.lock().unwrap().push((self.folder.clone(), self.given));
    }
}

/// It has a zero, the names and lengths of its files, their contents, and a checksum.
fn is_program(entry: &[u8]) -> bool {
    let Some(entry) = entry.strip_prefix(&[0]) else { return false };
    postcard::take_from_bytes::<Vec<(&str, u32)>>(entry).is_ok_and(|(files, rest)| {
        let length: usize = files.iter().map(|(_, length)| *length as usize).sum();
        !files.is_empty() && rest.len() == length + blake3::OUT_LEN
    })
}

/// It starts with the names and paths of its tools.
fn is_toolchain(entry: &[u8]) -> bool {
    postcard::from_bytes::<BTreeMap<&str, &Path>>(entry).is_ok_and(|tools| {
        !tools.is_empty() && tools.values().all(|tool| tool.is_absolute() && tool.is_file())
    })
}

#[test]
fn a_later_test_gets_the_toolchain_and_the_program_and_no_result() {
    let tools = TestDir::new();
    let (log, tool) = (tools.path("log"), tools.path("tool.sh"));
    tools.write("tool.sh", format!("echo $1 >> {log:?}; echo 3 > answer"));
    for _ in 0..2 {
        let dir = TestDir::with_sums();
        dir.write("a.mock", "").manifest(&format!(
            "[languages.mock]\nextensions = ['mock']\nrun = 'cat {{folder}}/answer'
             version = 'sh {tool:?} asked'\ncompile = 'sh {tool:?} compiled'"
        ));
        let cases = &dir.result("run sum a.mock --sandbox none")["cases"];
        assert_eq!(column(cases, "verdict"), ["AC", "WA", "WA"]);
        assert_eq!(column(cases, "cached"), ["false"; 3]);
    }
    assert_eq!(tools.read("log"), "asked\ncompiled\n");
}
