//! Downloads from a hub of our own, and models in real child processes. `--ignored` runs the tests that need the
//! network, for a real model.
//!
//! This program has three parts to play: the tests, a stand-in for Bobbin that they start, and the model's process.

mod bobbin;
mod chat;
mod downloading;
mod hub;
mod real;
mod serving;
mod stand_in;
mod tiny;

use libtest_mimic::{Arguments, Trial};

type Tests = &'static [(&'static str, fn())];

macro_rules! tests {
    ($($(#[$condition:meta])? $test:ident),* $(,)?) => {
        pub const TESTS: crate::Tests = &[$($(#[$condition])? (stringify!($test), $test)),*];
    };
}
use tests;

fn main() {
    bobbin_inference::serve_if_asked();
    stand_in::play_if_asked();
    let trial = |&(name, test): &(&str, fn())| {
        Trial::test(name, move || {
            test();
            Ok(())
        })
    };
    let offline = downloading::TESTS.iter().chain(serving::TESTS).map(trial);
    let real = real::TESTS.iter().map(|test| trial(test).with_ignored_flag(true));
    libtest_mimic::run(&Arguments::from_args(), offline.chain(real).collect()).exit();
}
