//! Real files through the real reader process, which is this program too.

mod files;
#[cfg(target_os = "linux")]
mod isolation;
mod passages;
mod pdf;
mod pictures;
mod sheets;
mod text;
mod word;

use libtest_mimic::{Arguments, Trial};

macro_rules! trials {
    ($($test:ident),* $(,)?) => {
        pub fn trials() -> Vec<libtest_mimic::Trial> {
            vec![$(crate::trial(concat!(module_path!(), "::", stringify!($test)), $test)),*]
        }
    };
}
use trials;

fn trial(name: &str, test: fn()) -> Trial {
    Trial::test(name, move || {
        test();
        Ok(())
    })
}

fn main() {
    bobbin_documents::serve_if_asked();
    let trials = [
        #[cfg(target_os = "linux")]
        isolation::trials(),
        passages::trials(),
        pdf::trials(),
        pictures::trials(),
        sheets::trials(),
        text::trials(),
        word::trials(),
    ];
    // The isolation tests count this process's children.
    let arguments = Arguments { test_threads: Some(1), ..Arguments::from_args() };
    libtest_mimic::run(&arguments, trials.into_iter().flatten().collect()).exit();
}
