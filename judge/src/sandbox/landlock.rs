//! The `landlock` tier: each child gives up all files but those the policy names.

use std::io;
use std::os::fd::{AsFd, BorrowedFd, OwnedFd};
use std::path::Path;

use landlock::{
    ABI, Access, AccessFs, BitFlags, CompatLevel, Compatible, PathBeneath, PathFd, Ruleset,
    RulesetAttr, RulesetCreatedAttr, RulesetError, Scope, make_bitflags,
};

use super::command::DEVICES;
use super::script::Script;
use super::seccomp;
use super::wire::Setup;
use crate::error::{Context, Result};
use crate::model::Tier;

/// The first ABI that scopes signals. Later ones guard only sockets, which seccomp denies.
const FULL_ABI: i32 = 6;
const RULE_PATH_BENEATH: usize = 1;
const CHILDREN_PER_RULESET: u32 = 16;
const READ: BitFlags<AccessFs> = make_bitflags!(AccessFs::{ReadFile | ReadDir});

type Grant = (PathFd, BitFlags<AccessFs>);

pub struct Landlock {
    abi: i32,
    grants: Vec<Grant>,
    ruleset: OwnedFd,
    children_served: u32,
}

impl Landlock {
    pub fn prepare(setup: &Setup) -> Result<Self> {
        let offered = kernel_abi().trying_to("use Landlock")?;
        let abi = offered.min(setup.landlock_abi.unwrap_or(FULL_ABI)).clamp(1, FULL_ABI);
        let all = AccessFs::from_all(abi.into());
        let working = all
            & !(AccessFs::Execute | AccessFs::MakeChar | AccessFs::MakeBlock | AccessFs::MakeSock);
        let readable = setup.policy.all_readable().map(|path| (path, AccessFs::from_read(ABI::V1)));
        let device = AccessFs::ReadFile | AccessFs::WriteFile;
        let devices = DEVICES.iter().map(|path| (Path::new(path), device));
        let mut grants = Vec::new();
        for (path, mut access) in readable.chain(devices).chain([(&*setup.folder, working)]) {
            let Ok(handle) = PathFd::new(path) else { continue };
            if !path.is_dir() {
                access &= AccessFs::from_file(abi.into());
            }
            grants.push((handle, access));
        }
        let ruleset = ruleset(abi, &grants).trying_to("make a Landlock ruleset")?;
        Ok(Self { abi, grants, ruleset, children_served: 0 })
    }

    /// For the next child.
    pub fn next_ruleset(&mut self) -> io::Result<BorrowedFd<'_>> {
        // A ruleset gains a rule from each child, so it is made anew before it grows slow.
        if self.children_served == CHILDREN_PER_RULESET {
            self.ruleset = ruleset(self.abi, &self.grants)?;
            self.children_served = 0;
        }
        self.children_served += 1;
        Ok(self.ruleset.as_fd())
    }

    /// For an interpreter that children are forked from. They can only lose rights, so it has all
    /// of /proc, of which each keeps its own folder.
    pub fn template_ruleset(&self) -> io::Result<OwnedFd> {
        let proc = (PathFd::new("/proc").map_err(io::Error::other)?, READ);
        ruleset(self.abi, self.grants.iter().chain([&proc]))
    }

    /// Has the next child enter a domain of its own, which leaves the warden out of its reach.
    /// `ruleset` is the number under which it has `next_ruleset` open.
    pub fn restrict_child(&self, script: &mut Script, ruleset: usize) -> io::Result<()> {
        // Runtimes read their own /proc/self, a folder that only the child can open. The rule is a
        // `landlock_path_beneath_attr`: the rights, then the folder.
        let rule = script.place(&[READ.bits(), 0]);
        let path = script.place_text(&[b"/proc/self"]);
        let flags = (libc::O_PATH | libc::O_CLOEXEC) as usize;
        let folder_field = rule + size_of::<u64>();
        script.call_into(folder_field, libc::SYS_openat, &[libc::AT_FDCWD as usize, path, flags]);
        script.call(libc::SYS_landlock_add_rule, &[ruleset, RULE_PATH_BENEATH, rule]);
        script.call(libc::SYS_landlock_restrict_self, &[ruleset]);
        if self.abi < FULL_ABI {
            seccomp::restrict_signals_to_self(script).map_err(io::Error::other)?;
        }
        Ok(())
    }
}

impl Tier {
    /// What the tier cannot give a program with these sources, if they seem to need it. The kernel
    /// does not report a refused file, and a failed `tmpfile` prints nothing.
    pub fn lack_for<'a>(self, mut sources: impl Iterator<Item = &'a [u8]>) -> Option<&'static str> {
        const SIGNS: [&str; 7] =
            ["/tmp", "/dev/shm", "tmpfile", "tmpnam", "shm_open", "sem_open", "multiprocessing"];
        let has_sign =
            |text| SIGNS.iter().any(|sign| memchr::memmem::find(text, sign.as_bytes()).is_some());
        (self == Self::Landlock && sources.any(has_sign)).then_some(
            "note that the landlock sandbox has no /tmp or /dev/shm, which this program seems to \
             use: write in the working folder, or judge with `--sandbox namespaces`",
        )
    }
}

fn ruleset<'a>(abi: i32, grants: impl IntoIterator<Item = &'a Grant>) -> io::Result<OwnedFd> {
    let create = || {
        let strict = Ruleset::default().set_compatibility(CompatLevel::HardRequirement);
        let mut ruleset = strict.handle_access(AccessFs::from_all(abi.into()))?;
        if abi >= FULL_ABI {
            ruleset = ruleset.scope(Scope::Signal)?;
        }
        let rules = grants
            .into_iter()
            .map(|(handle, access)| Ok::<_, RulesetError>(PathBeneath::new(handle, *access)));
        ruleset.create()?.add_rules(rules)
    };
    Option::from(create().map_err(io::Error::other)?).ok_or(io::ErrorKind::Unsupported.into())
}

fn kernel_abi() -> io::Result<i32> {
    const ASK_VERSION: u32 = 1;
    // SAFETY: with this flag the call reads no memory.
    match unsafe { libc::syscall(libc::SYS_landlock_create_ruleset, 0_usize, 0_usize, ASK_VERSION) }
    {
        ..=0 => Err(io::Error::last_os_error()),
        abi => Ok(abi as i32),
    }
}
