//! The `landlock` tier: each child gives up all files but those the policy names.

use std::io;
use std::path::Path;

use landlock::{
    ABI, Access, AccessFs, BitFlags, CompatLevel, Compatible, PathBeneath, PathFd, Ruleset,
    RulesetAttr, RulesetCreatedAttr, RulesetError, Scope,
};

use super::wire::Setup;
use super::{DEVICES, seccomp};
use crate::error::{Context, Result};

/// The first ABI that scopes signals. Later ones guard only sockets, which seccomp denies.
const FULL_ABI: i32 = 6;

pub struct Landlock {
    abi: i32,
    grants: Vec<(PathFd, BitFlags<AccessFs>)>,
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
        Ok(Self { abi, grants })
    }

    /// Called in each child, so that the warden is outside the domain and out of its reach.
    pub fn restrict_child(&self) -> io::Result<()> {
        let own_status = PathFd::new("/proc/self").map_err(io::Error::other)?;
        self.enforce(own_status).map_err(io::Error::other)?;
        if self.abi < FULL_ABI {
            seccomp::restrict_signals_to_self().map_err(io::Error::other)?;
        }
        Ok(())
    }

    fn enforce(&self, own_status: PathFd) -> Result<(), RulesetError> {
        let mut ruleset = Ruleset::default()
            .set_compatibility(CompatLevel::HardRequirement)
            .handle_access(AccessFs::from_all(self.abi.into()))?;
        if self.abi >= FULL_ABI {
            ruleset = ruleset.scope(Scope::Signal)?;
        }
        let mut rules = ruleset.create()?;
        for (handle, access) in &self.grants {
            rules = rules.add_rule(PathBeneath::new(handle, *access))?;
        }
        let read = AccessFs::ReadFile | AccessFs::ReadDir;
        rules.add_rule(PathBeneath::new(own_status, read))?.restrict_self().map(drop)
    }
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
