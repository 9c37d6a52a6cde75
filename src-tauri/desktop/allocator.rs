//! glibc gives each busy thread a heap of its own, and each keeps the most that it ever held.

use std::ffi::c_int;

const M_ARENA_MAX: c_int = -8;

/// Call it before any thread starts.
#[expect(unsafe_code, reason = "glibc's setting has no safe binding")]
pub fn share_heaps() {
    unsafe extern "C" {
        safe fn mallopt(setting: c_int, value: c_int) -> c_int;
    }
    mallopt(M_ARENA_MAX, 2);
}
