//! Builds the front end, so that `cargo build` alone gives a working window.

use std::fs;
use std::path::Path;
use std::process::Command;

fn main() {
    for source in ["ui", "package-lock.json", "vite.config.ts"] {
        println!("cargo::rerun-if-changed={source}");
    }
    let modified = |path| fs::metadata(path).and_then(|file| file.modified()).ok();
    if modified(Path::new("node_modules/.package-lock.json")) < modified(Path::new("package-lock.json")) {
        npm(&["ci", "--ignore-scripts"]);
    }
    npm(&["run", "--silent", "build"]);
    tauri_build::build();
}

fn npm(arguments: &[&str]) {
    let program = if cfg!(windows) { "npm.cmd" } else { "npm" };
    let status = Command::new(program).args(arguments).status();
    let status =
        status.unwrap_or_else(|error| panic!("Building Bobbin needs Node.js 20.19 or later, with npm: {error}"));
    assert!(status.success(), "`npm {}` failed", arguments.join(" "));
}
