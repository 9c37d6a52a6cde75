//! Builds the front end, so that `cargo build` alone gives a working window, and picks the linker's options.

use std::fs;
use std::path::Path;
use std::process::Command;

/// Each takes some megabytes off the window's memory. Older linkers lack them, and older C libraries the second.
const SHRINKING: [&str; 2] = ["-Wl,--icf=all", "-Wl,-z,pack-relative-relocs"];

fn main() {
    for source in ["ui", "package-lock.json", "vite.config.ts"] {
        println!("cargo::rerun-if-changed={source}");
    }
    let modified = |path| fs::metadata(path).and_then(|file| file.modified()).ok();
    if modified(Path::new("node_modules/.package-lock.json")) < modified(Path::new("package-lock.json")) {
        npm(&["ci", "--ignore-scripts"]);
    }
    npm(&["run", "--silent", "build"]);
    if var("PROFILE") == "release" && var("HOST") == var("TARGET") && cfg!(target_os = "linux") {
        for option in SHRINKING.into_iter().filter(|option| links_and_runs_with(option)) {
            println!("cargo::rustc-link-arg={option}");
        }
    }
    tauri_build::build();
}

fn var(name: &str) -> String {
    std::env::var(name).unwrap_or_default()
}

fn links_and_runs_with(option: &str) -> bool {
    let probe = Path::new(&var("OUT_DIR")).join("probe");
    let succeeds = |command: &mut Command| command.output().is_ok_and(|output| output.status.success());
    let mut rustc = Command::new(var("RUSTC"));
    rustc.args(var("CARGO_ENCODED_RUSTFLAGS").split_terminator('\x1f'));
    rustc.args(std::env::var("RUSTC_LINKER").map(|linker| format!("-Clinker={linker}")));
    rustc.arg(format!("-Clink-arg={option}")).arg(probe.with_extension("rs")).arg("-o").arg(&probe);
    fs::write(probe.with_extension("rs"), "fn main() {}").is_ok()
        && succeeds(&mut rustc)
        && succeeds(&mut Command::new(probe))
}

fn npm(arguments: &[&str]) {
    let program = if cfg!(windows) { "npm.cmd" } else { "npm" };
    let status = Command::new(program).args(arguments).status();
    let status =
        status.unwrap_or_else(|error| panic!("Building Bobbin needs Node.js 20.19 or later, with npm: {error}"));
    assert!(status.success(), "`npm {}` failed", arguments.join(" "));
}
