//! The `landlock` tier: a ruleset by which commands give up all files but those the policy names.

use std::io;
use std::os::fd::OwnedFd;
use std::path::Path;

use landlock::{
    ABI, Access, AccessFs, CompatLevel, Compatible, PathBeneath, PathFd, Ruleset, RulesetAttr,
    RulesetCreatedAttr, RulesetError, Scope,
};

use super::command::DEVICES;
use super::wire::Setup;
use crate::error::{Context, Result};

/// The first ABI that scopes signals. Later ones guard only sockets, which seccomp denies.
const FULL_ABI: i32 = 6;

pub struct Landlock {
    pub ruleset: OwnedFd,
    pub scopes_signals: bool,
}

impl Landlock {
    pub fn prepare(setup: &Setup) -> Result<Self> {
        let offered = kernel_abi().trying_to("use Landlock")?;
        let abi = offered.min(setup.landlock_abi.unwrap_or(FULL_ABI)).clamp(1, FULL_ABI);
        let ruleset = ruleset(setup, abi).map_err(io::Error::other);
        let ruleset = ruleset.and_then(|made| made.ok_or(io::ErrorKind::Unsupported.into()));
        Ok(Self {
            ruleset: ruleset.trying_to("make a Landlock ruleset")?,
            scopes_signals: abi >= FULL_ABI,
        })
    }
}

/// The supervisor opens a command's other files for it: those in /tmp, /dev/shm and /proc.
fn ruleset(setup: &Setup, abi: i32) -> Result<Option<OwnedFd>, RulesetError> {
    let all = AccessFs::from_all(abi.into());
    let working =
        all & !(AccessFs::Execute | AccessFs::MakeChar | AccessFs::MakeBlock | AccessFs::MakeSock);
    let readable = setup.policy.all_readable().map(|path| (path, AccessFs::from_read(ABI::V1)));
    let devices =
        DEVICES.map(|(_, real)| (Path::new(real), AccessFs::ReadFile | AccessFs::WriteFile));
    let strict = Ruleset::default().set_compatibility(CompatLevel::HardRequirement);
    let mut ruleset = strict.handle_access(all)?;
    if abi >= FULL_ABI {
        ruleset = ruleset.scope(Scope::Signal)?;
    }
    let mut ruleset = ruleset.create()?;
    for (path, mut access) in readable.chain(devices).chain([(&*setup.folder, working)]) {
        let Ok(handle) = PathFd::new(path) else { continue };
        if !path.is_dir() {
            access &= AccessFs::from_file(abi.into());
        }
        ruleset = ruleset.add_rule(PathBeneath::new(handle, access))?;
    }
    Ok(ruleset.into())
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
