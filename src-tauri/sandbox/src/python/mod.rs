//! The Python environment that all threads share.

mod index;
mod install;
mod requirement;

use std::path::{Path, PathBuf};

pub use install::install_packages;
pub use requirement::check_package;

pub(crate) fn programs(environment: &Path) -> PathBuf {
    environment.join(if cfg!(windows) { "Scripts" } else { "bin" })
}
