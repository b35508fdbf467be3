//! Starts wardens, and keeps idle ones for the next workspace that has the same policy.

use std::os::fd::{AsRawFd, OwnedFd};
use std::path::PathBuf;
use std::process::Child;
use std::sync::{Arc, Mutex};
use std::time::Duration;
use std::{fs, io};

use rustix::net::Shutdown;
use rustix::net::sockopt::{Timeout, set_socket_timeout};
use rustix::process::{Pid, Signal, WaitId, WaitIdOptions};

use super::inherited::{self, InheritedLimit};
use super::lodging::Lodging;
use super::subprocess::{end_within, summon};
use super::wire::{Reply, Request, Setup, Wire, socket_pair};
use super::{Lodger, Policy, Scratch, folder, process_stats, warden};
use crate::error::{Context, Error, Result};
use crate::model::Tier;
use crate::units::MIB;

pub const REACH: &str = "reach the sandbox's warden";
/// After this long a silence, a warden is asked whether it lives; after as long again it is killed.
const PATIENCE: Duration = Duration::from_secs(10);

pub struct Sandbox {
    tier: Tier,
    /// The oldest first.
    idle: Mutex<Vec<Warden>>,
    most_idle: usize,
    scratch: Arc<Scratch>,
    inherited: Vec<InheritedLimit>,
}

impl Sandbox {
    /// Opens the tier asked for, or else the strongest that works. `jobs` sizes the pool.
    pub fn open(wanted: Option<Tier>, jobs: usize, scratch: &Arc<Scratch>) -> Result<Self> {
        let tiers = wanted.map_or(vec![Tier::Namespaces, Tier::Landlock], |tier| vec![tier]);
        let mut refusals = String::new();
        // The warden that shows that a tier works goes on to serve a program such as one in C.
        let usual = Policy { lodger: Some(Lodger::default()), ..Policy::default() };
        inherited::lift_soft_limits();
        for tier in tiers {
            let (scratch, inherited) = (scratch.clone(), InheritedLimit::all());
            let sandbox =
                Self { tier, idle: Mutex::default(), most_idle: jobs * 5, scratch, inherited };
            match sandbox.lend(&usual, 64 * MIB).map(|warden| sandbox.take_back(warden)) {
                Ok(()) => return Ok(sandbox),
                Err(cause) => refusals += &format!("\n  {tier}: {cause}\n    {}", tier.cure()),
            }
        }
        Err(Error::Judge(format!(
            "the sandbox does not work here{refusals}\n\
             `judge doctor` tries each tier; for programs you trust there is `--sandbox none`"
        )))
    }

    pub fn tier(&self) -> Tier {
        self.tier
    }

    /// They can change what a command does, so they belong in the key of whatever is stored.
    pub fn inherited_limits(&self) -> &[InheritedLimit] {
        &self.inherited
    }

    pub fn scratch(&self) -> &Scratch {
        &self.scratch
    }

    /// A warden whose folder is empty, and can hold `room` bytes.
    pub(super) fn lend(&self, policy: &Policy, room: u64) -> Result<Warden> {
        // Rounded, so that cases of unlike sizes share a warden.
        let room = (room + 32 * MIB).next_power_of_two();
        let mut idle = self.idle.lock().unwrap();
        let serving = || (0..idle.len()).rev().filter(|&at| idle[at].serves(policy, room));
        // Two programs that take turns, as a solution and its checker do, each keep a warden.
        let is_spare = |&at: &usize| idle.len() >= self.most_idle || idle[at].is_vacant();
        let own = serving().find(|&at| idle[at].policy.lodger == policy.lodger);
        let waiting = own.or_else(|| serving().find(is_spare)).map(|at| idle.remove(at));
        drop(idle);
        waiting.map_or_else(|| Warden::start(self, policy, room), |warden| warden.with(policy))
    }

    pub(super) fn take_back(&self, warden: Warden) {
        let mut idle = self.idle.lock().unwrap();
        idle.push(warden);
        let oldest = (idle.len() > self.most_idle).then(|| idle.remove(0));
        drop(idle);
        drop(oldest);
    }
}

impl Drop for Sandbox {
    fn drop(&mut self) {
        // Dismissed together, the wardens end in parallel.
        self.idle.lock().unwrap().iter().for_each(Warden::dismiss);
    }
}

impl Tier {
    /// What the tier needs of the machine.
    fn cure(self) -> &'static str {
        match self {
            Self::Namespaces => {
                "needs Linux 5.12 and unprivileged user namespaces, which AppArmor on Ubuntu and \
                 Docker's default profile refuse"
            }
            Self::Landlock => {
                "needs Linux 5.13 with `landlock` in the kernel's `lsm=` list, leave to read the memory \
                 of its own children, and no seccomp listener of a container's"
            }
            Self::None => "needs Linux 5.9 with /proc mounted, and a temporary folder (TMPDIR)",
        }
    }
}

/// The judge's end of a warden.
pub struct Warden {
    process: Child,
    pub wire: Wire,
    pub setup: Setup,
    /// As it was last asked for.
    pub policy: Policy,
    pub lodging: Option<Lodging>,
    /// The working folder as the judge reaches it, which is through `folder_handle`.
    pub folder: PathBuf,
    pub folder_handle: Option<OwnedFd>,
}

impl Warden {
    pub fn start(sandbox: &Sandbox, policy: &Policy, room: u64) -> Result<Self> {
        let (tier, inherited) = (sandbox.tier, sandbox.inherited.clone());
        let landlock_abi =
            std::env::var("JUDGE_LANDLOCK_ABI").ok().and_then(|abi| abi.parse().ok());
        let folder = sandbox.scratch.fresh_folder("workspace")?;
        let lodging = policy.lodger.as_ref().map(|_| sandbox.scratch.fresh_folder("program"));
        let lodging = lodging.transpose()?.map(Lodging::new);
        let mut given = Policy { lodger: None, ..policy.clone() };
        given.readable.extend(lodging.iter().map(|own| own.folder.clone()));
        let setup = Setup { tier, policy: given, folder, room, landlock_abi, inherited };
        let (process, wire) =
            Self::spawn(&sandbox.scratch).trying_to("start the sandbox's warden")?;
        let (folder, folder_handle) = Default::default();
        let mut warden =
            Self { process, wire, setup, policy: policy.clone(), lodging, folder, folder_handle };
        warden.wire.send(&warden.setup, &[]).trying_to(REACH)?;
        let (_, mut files) = warden.reply()?;
        let handle = files.pop().ok_or("too many open files").trying_to(REACH)?;
        warden.folder = format!("/proc/self/fd/{}", handle.as_raw_fd()).into();
        warden.folder_handle = Some(handle);
        warden.with(policy)
    }

    /// With the files of the policy's lodger, and of no other.
    fn with(mut self, policy: &Policy) -> Result<Self> {
        if let Some((lodging, lodger)) = self.lodging.as_mut().zip(policy.lodger.as_ref()) {
            lodging.take_in(&lodger.folder).trying_to("put a program in the sandbox")?;
            self.policy.lodger = Some(lodger.clone());
        }
        Ok(self)
    }

    fn spawn(scratch: &Scratch) -> io::Result<(Child, Wire)> {
        let (ours, theirs) = socket_pair()?;
        set_socket_timeout(&ours, Timeout::Recv, Some(PATIENCE))?;
        let process = summon(warden::NAME).stdin(theirs).stdout(scratch.lifeline()?).spawn()?;
        Ok((process, Wire::new(ours)))
    }

    pub fn reply(&mut self) -> Result<(Reply, Vec<OwnedFd>)> {
        let is_silence = |cause: &io::Error| cause.kind() == io::ErrorKind::WouldBlock;
        let mut heard = self.wire.receive();
        if heard.as_ref().is_err_and(is_silence) {
            heard = self.wire.send(&Request::Measure, &[]).and_then(|()| self.wire.receive());
        }
        if heard.as_ref().is_err_and(is_silence) {
            _ = self.process.kill();
            return Err("it has stopped answering").trying_to(REACH);
        }
        match heard.trying_to(REACH)? {
            (Reply::Failed(cause), _) => Err(Error::Judge(cause)),
            reply => Ok(reply),
        }
    }

    fn serves(&self, policy: &Policy, room: u64) -> bool {
        let Policy { readable, processes, lodger } = &self.policy;
        let author = |lodger: &Option<Lodger>| lodger.as_ref().map(|own| own.is_setters);
        (self.setup.room, readable, *processes) == (room, &policy.readable, policy.processes)
            && author(lodger) == author(&policy.lodger)
    }

    /// Whether the program that it last served is gone.
    fn is_vacant(&self) -> bool {
        !self.policy.lodger.as_ref().is_some_and(|lodger| lodger.folder.exists())
    }

    /// Makes it end what it runs, and exit.
    fn dismiss(&self) {
        _ = rustix::net::shutdown(&self.wire.socket, Shutdown::Both);
    }
}

impl Drop for Warden {
    fn drop(&mut self) {
        self.dismiss();
        end_within(&mut self.process, PATIENCE);
        // A killed warden may leave processes in its session. Until it is reaped, no other session
        // can have that number.
        let pid = Pid::from_child(&self.process);
        let options = WaitIdOptions::EXITED | WaitIdOptions::NOWAIT;
        if let Ok(Some(status)) = rustix::process::waitid(WaitId::Pid(pid), options)
            && status.exit_status() != Some(0)
        {
            for member in process_stats::session_members(pid) {
                _ = rustix::process::kill_process_group(member, Signal::KILL);
            }
        }
        _ = self.process.wait();
        for own in [&self.setup.folder, &self.setup.stand_ins()] {
            _ = folder::empty(own).and_then(|()| fs::remove_dir(own));
        }
    }
}
