//! The real sandbox, under each mechanism, on a made-up user's files.
//!
//! This program has three parts to play: the tests, a stand-in for Bobbin that they start, and its supervisor.

#[cfg(target_os = "linux")]
#[path = "."]
mod linux {
    pub mod commands;
    pub mod limits;
    pub mod programs;
    pub mod stand_in;
    pub mod suite;
    pub mod work;
    pub mod world;
}

fn main() {
    bobbin_sandbox::supervise_if_asked();
    #[cfg(target_os = "linux")]
    {
        linux::stand_in::play_if_asked();
        linux::suite::run();
    }
}
