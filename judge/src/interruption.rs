//! Holds back Ctrl-C while files are replaced. At any other time the judge may simply die: its
//! wardens and its janitor clean up.

use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering};
use std::sync::{Arc, LazyLock};

use signal_hook::consts::{SIGHUP, SIGINT, SIGTERM};

struct Signals {
    may_die: Arc<AtomicBool>,
    /// The signal that was held back, or 0.
    held: Arc<AtomicUsize>,
}

static SIGNALS: LazyLock<Signals> = LazyLock::new(|| {
    let signals = Signals { may_die: Arc::new(AtomicBool::new(true)), held: Arc::default() };
    for signal in [SIGINT, SIGTERM, SIGHUP] {
        _ = signal_hook::flag::register_conditional_default(signal, signals.may_die.clone());
        _ = signal_hook::flag::register_usize(signal, signals.held.clone(), signal as usize);
    }
    signals
});

/// Runs `work`, which may ask whether a signal has come. If one has, the judge then dies of it.
pub fn uninterrupted<T>(work: impl FnOnce(&dyn Fn() -> bool) -> T) -> T {
    let held = || SIGNALS.held.load(Ordering::SeqCst);
    SIGNALS.may_die.store(false, Ordering::SeqCst);
    let result = work(&|| held() != 0);
    SIGNALS.may_die.store(true, Ordering::SeqCst);
    if held() != 0 {
        _ = signal_hook::low_level::emulate_default_handler(held() as i32);
    }
    result
}
