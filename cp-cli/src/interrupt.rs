//! Ctrl-C and SIGTERM, as a flag that the solver polls.

use std::sync::atomic::AtomicBool;
use std::sync::{Arc, LazyLock};

use signal_hook::consts::{SIGINT, SIGTERM};

/// The flag that the signals set. Until the first call they end the program as usual, so call this
/// only once there is work to keep, and never before a read that may block.
pub fn flag() -> Arc<AtomicBool> {
    static FLAG: LazyLock<Arc<AtomicBool>> = LazyLock::new(|| {
        let flag = Arc::default();
        for signal in [SIGINT, SIGTERM] {
            // Without a handler the signal still stops the program, only less gently.
            let _ = signal_hook::flag::register(signal, Arc::clone(&flag));
        }
        flag
    });
    FLAG.clone()
}
