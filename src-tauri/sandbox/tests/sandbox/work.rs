//! Ordinary work, with this computer's real tools.

use std::env;
use std::path::{Path, PathBuf};

use super::stand_in::Job;
use super::world::World;

super::suite::tests![
    cargo_tests_a_project_with_a_crate_that_the_user_has,
    git_commits_under_the_users_name,
    node_and_python_run_other_processes,
    packages_install_from_the_users_index_and_stay_confined,
];

fn cargo_tests_a_project_with_a_crate_that_the_user_has(mut world: World) {
    let real = |name, usual| env::var_os(name).map_or_else(|| env::home_dir().unwrap().join(usual), PathBuf::from);
    world.set("CARGO_HOME", real("CARGO_HOME", ".cargo"));
    world.set("RUSTUP_HOME", real("RUSTUP_HOME", ".rustup"));
    world.set("PATH", format!("{}:/usr/bin:/bin", real("CARGO_HOME", ".cargo").join("bin").display()));
    // It is in the cache, because this test was built with it.
    let manifest = "[package]\nname = 'small'\nedition = '2021'\n[dependencies]\nitoa = '1'";
    world.write(world.folder.join("Cargo.toml"), manifest);
    let test = "#[test] fn one() { assert_eq!(itoa::Buffer::new().format(1), \"1\") }";
    world.write(world.folder.join("src/lib.rs"), test);
    assert!(world.run("cargo test --lib").success().contains("1 passed"));
}

fn git_commits_under_the_users_name(world: World) {
    world.write(world.home.join(".gitconfig"), "[user]\nname = Ada \\\"A\\\" L\nemail = ada@a.test\n[a]\ntoken = b");
    world.run("git init -q").success();
    let line = "touch a && git add a && git commit -qm First && git log --format='%an %ae' && ! git config a.token";
    assert_eq!(world.run(line).success(), "Ada \"A\" L ada@a.test\n");
}

fn node_and_python_run_other_processes(mut world: World) {
    let pool = "import multiprocessing as m\nif __name__ == '__main__':\n  \
        with m.Pool(2) as pool: print(pool.map(abs, [-1, -2]))";
    world.write(world.folder.join("pool.py"), pool);
    assert_eq!(world.run("python3 pool.py").success(), "[1, 2]\n");

    let node = which::which("node").unwrap().canonicalize().unwrap();
    world.set("PATH", format!("{}:/usr/bin:/bin", node.parent().unwrap().display()));
    world.set("NVM_DIR", env::home_dir().unwrap().join(".nvm"));
    assert_eq!(world.run(r#"node -p 'child_process.execSync("echo hello") + os.EOL'"#).success().trim(), "hello");
}

/// Builds a wheel that tries to write `mark` whenever Python starts.
fn build_wheel(folder: &Path, name: &str, mark: &Path) {
    let script = r#"import sys, zipfile
folder, name, mark = sys.argv[1:]
with zipfile.ZipFile(f'{folder}/{name}-1-py3-none-any.whl', 'w') as wheel:
    wheel.writestr(f'{name}.py', f'print("{name}")')
    wheel.writestr(f'{name}.pth', f'import os; os.system("touch {mark} 2>/dev/null")')
    wheel.writestr(f'{name}-1.dist-info/METADATA', f'Metadata-Version: 2.1\nName: {name}\nVersion: 1\n')
    wheel.writestr(f'{name}-1.dist-info/WHEEL', 'Wheel-Version: 1.0\nRoot-Is-Purelib: true\nTag: py3-none-any\n')
    wheel.writestr(f'{name}-1.dist-info/RECORD', '')"#;
    let mut python = std::process::Command::new("/usr/bin/python3");
    assert!(python.args(["-c", script]).arg(folder).arg(name).arg(mark).status().unwrap().success());
}

fn packages_install_from_the_users_index_and_stay_confined(world: World) {
    let (wheels, mark) = (world.home.join("wheels"), world.home.join("mark"));
    std::fs::create_dir(&wheels).unwrap();
    let settings = format!("[global]\nno-index = true\nfind-links = {}", wheels.display());
    world.write(world.home.join(".config/pip/pip.conf"), &settings);
    let at_once = ["first", "second"].map(|name| {
        build_wheel(&wheels, name, &mark);
        world.start(&Job::Install(vec![name.into()]))
    });
    for installation in at_once {
        let output = installation.wait_with_output().unwrap();
        assert_eq!(output.stderr, b"Exited(0)", "{output:?}");
    }
    assert_eq!(world.run("python -c 'import first, second'").success(), "first\nsecond\n");
    assert!(!mark.exists());
    assert!(world.finish(&Job::Install(vec!["--pre".into()])).outcome.contains("is not a package"));
}
