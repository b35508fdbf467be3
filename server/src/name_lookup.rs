//! How a statically linked binary looks up hosts and users.

/// A static glibc loads the plugins that /etc/nsswitch.conf names, such as systemd's, and crashes on
/// those made for another version of glibc. `files` and `dns` are built in from glibc 2.34.
#[allow(unsafe_code)]
pub fn avoid_plugins() {
    #[cfg(all(target_env = "gnu", target_feature = "crt-static"))]
    {
        use std::ffi::{c_char, c_int};
        unsafe extern "C" {
            fn __nss_configure_lookup(database: *const c_char, services: *const c_char) -> c_int;
        }
        for (database, services) in [(c"hosts", c"files dns"), (c"passwd", c"files")] {
            // SAFETY: both are C strings that last for ever, and no other thread has started.
            unsafe { __nss_configure_lookup(database.as_ptr(), services.as_ptr()) };
        }
    }
}
