use std::collections::BTreeMap;
use std::io::{BufRead, BufReader};
use std::os::unix::fs::{PermissionsExt, symlink};
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::{env, fs};

use bobbin_folder::{Conflicts, Folder, Undo};
use fastrand::Rng;

use crate::Scene;

fn tree(dir: &Path) -> BTreeMap<PathBuf, String> {
    let mut all = BTreeMap::new();
    for path in fs::read_dir(dir).unwrap().map(|entry| entry.unwrap().path()) {
        let found = path.symlink_metadata().unwrap();
        if found.is_dir() {
            all.extend(tree(&path));
        }
        let content = found.is_file().then(|| fs::read_to_string(&path).unwrap());
        let state = format!("{:o} {content:?} {:?}", found.permissions().mode(), path.read_link().ok());
        all.insert(path, state);
    }
    all
}

fn any_path(random: &mut Rng) -> String {
    (0..random.usize(1..4)).map(|_| ["a", "b", "c d"][random.usize(..3)]).collect::<Vec<_>>().join("/")
}

/// What a command might do. Many of these fail, as a command's would.
fn meddle(scene: &Scene, random: &mut Rng) {
    for _ in 0..12 {
        let path = scene.at(&any_path(random));
        let _ = match random.u8(..9) {
            0..3 => fs::write(path, random.u8(..4).to_string()),
            3 | 4 => fs::create_dir_all(path),
            5 => fs::remove_file(&path).or_else(|_| fs::remove_dir_all(&path)),
            6 => fs::rename(path, scene.at(&any_path(random))),
            7 => symlink(any_path(random), path),
            _ => fs::set_permissions(path, fs::Permissions::from_mode(0o700 | random.u32(..0o100))),
        };
    }
}

#[test]
fn undoing_runs_in_reverse_gives_back_each_earlier_folder() {
    for seed in 0..40 {
        let (scene, mut random, mut earlier) = (Scene::with(&[]), Rng::with_seed(seed), Vec::new());
        meddle(&scene, &mut random);
        for run in ["first", "second"] {
            earlier.push((run, tree(scene.folder.path())));
            for _ in 0..2 {
                let watch = scene.undo.watch(&scene.folder, run).unwrap();
                meddle(&scene, &mut random);
                let finished = if random.bool() { watch.finish().map(|_| None).unwrap() } else { Some(watch) };
                if let Ok(edit) = scene.folder.plan_write(&any_path(&mut random), "tool") {
                    scene.undo.apply(&scene.folder, run, edit).unwrap();
                }
                finished.map(|watch| watch.finish().unwrap());
            }
        }
        for (run, expected) in earlier.into_iter().rev() {
            assert!(scene.undo.restore(run, Conflicts::Refuse).expect(run).left.is_empty(), "seed {seed}");
            assert_eq!(tree(scene.folder.path()), expected, "seed {seed}");
        }
    }
}

#[test]
fn what_a_command_made_read_only_is_still_undone() {
    let scene = Scene::with(&[("a/b", "old"), ("c", "same")]);
    let expected = tree(scene.folder.path());
    scene.command(|| {
        scene.put("a/b", "new");
        scene.put("made/d", "new");
        for (path, mode) in [("a/b", 0o444), ("a", 0o555), ("made", 0o555), ("c", 0o000)] {
            fs::set_permissions(scene.at(path), fs::Permissions::from_mode(mode)).unwrap();
        }
    });
    assert_eq!(scene.undo.restore("run", Conflicts::Refuse).unwrap().restored, ["a/b", "c", "made/d"]);
    assert_eq!(tree(scene.folder.path()), expected);
}

/// Runs itself as a child that changes and restores files until it is killed.
#[test]
fn a_process_killed_at_any_step_can_still_be_undone() {
    if let Some(root) = env::var_os("BOBBIN_UNDO_UNTIL_KILLED").map(PathBuf::from) {
        let (folder, undo) = (Folder::open(root.join("work")).unwrap(), Undo::open(&root.join("undo")));
        loop {
            println!("step");
            undo.apply(&folder, "run", folder.plan_write("a", "tool").unwrap()).unwrap();
            println!("step");
            let watch = undo.watch(&folder, "run").unwrap();
            fs::remove_dir_all(folder.path().join("b")).unwrap();
            println!("step");
            watch.finish().unwrap();
            println!("step");
            undo.restore("run", Conflicts::Refuse).unwrap();
        }
    }
    for round in 0..24 {
        let scene = Scene::with(&[("a", "1"), ("b/c", "2"), ("b/d", "3")]);
        let expected = tree(scene.folder.path());
        let mut child = Command::new(env::current_exe().unwrap());
        child.args(["a_process_killed_at_any_step", "--nocapture"]).env("BOBBIN_UNDO_UNTIL_KILLED", scene.temp.path());
        let mut child = child.stdout(Stdio::piped()).spawn().unwrap();
        let mut steps = BufReader::new(child.stdout.take().unwrap()).lines().map(Result::unwrap);
        steps.by_ref().filter(|line| line.ends_with("step")).nth(round % 8).unwrap();
        std::thread::sleep(std::time::Duration::from_micros(round as u64 * 100));
        child.kill().and_then(|()| child.wait()).unwrap();
        scene.undo.restore("run", Conflicts::Overwrite).unwrap();
        // A temporary file may outlive the process that was about to rename it.
        let found = tree(scene.folder.path());
        assert!(expected.iter().all(|(path, state)| found.get(path) == Some(state)), "{round}: {found:?}");
    }
}
