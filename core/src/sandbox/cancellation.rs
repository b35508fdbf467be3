//! Stops the commands of one piece of work, from any thread.
//!
//! A warden ends all that it runs when its socket closes. So a `Cancellation` keeps the sockets of
//! the workspaces that were borrowed under it, and a case pays nothing for being cancellable.

use std::cell::RefCell;
use std::os::fd::OwnedFd;
use std::sync::{Arc, Mutex};

use rustix::net::{Shutdown, shutdown};

/// Its clones are the same cancellation.
#[derive(Clone, Debug, Default)]
pub struct Cancellation(Arc<Mutex<State>>);

#[derive(Debug, Default)]
struct State {
    is_cancelled: bool,
    sockets: Vec<Arc<OwnedFd>>,
}

thread_local! {
    static CURRENT: RefCell<Cancellation> = RefCell::default();
}

impl Cancellation {
    pub fn cancel(&self) {
        let mut state = self.0.lock().unwrap();
        state.is_cancelled = true;
        state.sockets.iter().for_each(|socket| _ = shutdown(socket, Shutdown::Both));
    }

    pub fn is_cancelled(&self) -> bool {
        self.0.lock().unwrap().is_cancelled
    }

    /// Once cancelled, the workspaces that `work` borrows on this thread give only errors.
    pub fn covering<T>(&self, work: impl FnOnce() -> T) -> T {
        // Puts the earlier cancellation back, also on a panic.
        let _restore = scopeguard::guard(CURRENT.replace(self.clone()), |old| CURRENT.set(old));
        work()
    }

    /// Puts a warden's socket under this thread's cancellation, and returns that.
    pub(super) fn enlist(socket: &Arc<OwnedFd>) -> Self {
        let current = CURRENT.with_borrow(Self::clone);
        let mut state = current.0.lock().unwrap();
        if state.is_cancelled {
            _ = shutdown(socket, Shutdown::Both);
        }
        state.sockets.push(socket.clone());
        drop(state);
        current
    }

    /// Returns whether the socket is still open, so that its warden can serve other work.
    pub(super) fn release(&self, socket: &Arc<OwnedFd>) -> bool {
        let mut state = self.0.lock().unwrap();
        state.sockets.retain(|own| !Arc::ptr_eq(own, socket));
        !state.is_cancelled
    }
}
