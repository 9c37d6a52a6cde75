//! Which tests run under which mechanism.

use libtest_mimic::{Arguments, Trial};

use super::world::{Setting, World};
use super::{commands, limits, programs, work};

pub type Tests = &'static [(&'static str, fn(World))];

macro_rules! tests {
    ($($test:ident),* $(,)?) => {
        pub const TESTS: super::suite::Tests = &[$((stringify!($test), $test)),*];
    };
}
pub(crate) use tests;

pub fn run() {
    let mut trials = Vec::new();
    let mut add = |tests: Tests, mechanism, demoted| {
        for (name, test) in tests {
            let user = if demoted { "::unprivileged" } else { "" };
            trials.push(Trial::test(format!("{mechanism}{user}::{name}"), move || {
                test(World::new(Setting { mechanism, demoted }));
                Ok(())
            }));
        }
    };
    add(programs::TESTS, "none", false);
    for mechanism in ["bubblewrap", "landlock"] {
        for tests in [commands::TESTS, limits::TESTS, work::TESTS] {
            add(tests, mechanism, false);
        }
        if rustix::process::geteuid().is_root() {
            add(limits::TESTS, mechanism, true);
        }
    }
    libtest_mimic::run(&Arguments::from_args(), trials).exit();
}
