use std::fs;

use bobbin_domain::{ChangeKind, LineKind};
use bobbin_folder::{Conflicts, Undo};

use crate::Scene;

fn conflicts(scene: &Scene, run: &str) -> Vec<(String, bool)> {
    scene.undo.preview(run).unwrap().into_iter().map(|reversal| (reversal.path, reversal.conflict)).collect()
}

#[test]
fn nothing_is_stored_until_there_is_something_to_undo() {
    let scene = Scene::with(&[("a", "1")]);
    assert!(scene.undo.foresee(&scene.folder).is_none() && conflicts(&scene, "run").is_empty());
    assert!(scene.undo.restore("run", Conflicts::Refuse).unwrap().restored.is_empty());
    assert!(!scene.temp.path().join("undo").exists());
}

#[test]
fn tools_and_commands_are_undone_together_by_another_process() {
    let scene = Scene::with(&[("changed", "old\n"), ("deleted", "gone\n")]);
    scene.edit("changed", "old", "mid");
    scene.write("new/deep/created", "x");
    let found = scene.command(|| {
        scene.put("changed", "new\n");
        fs::remove_file(scene.at("deleted")).unwrap();
    });
    assert_eq!(found, ["changed", "deleted"]);
    let undo = Undo::open(&scene.temp.path().join("undo"));
    let preview = undo.preview("run").unwrap();
    let kinds: Vec<_> = preview.iter().map(|reversal| reversal.kind).collect();
    assert_eq!(kinds, [ChangeKind::Changed, ChangeKind::Deleted, ChangeKind::Created]);
    let lines: Vec<_> = preview[0].diff.lines.iter().map(|line| (line.kind, line.text.as_str())).collect();
    assert_eq!(lines, [(LineKind::Removed, "new"), (LineKind::Added, "old")]);
    assert_eq!(undo.restore("run", Conflicts::Refuse).unwrap().restored.len(), 3);
    assert!(scene.get("changed") == "old\n" && scene.get("deleted") == "gone\n" && !scene.at("new").exists());
    scene.put("changed", "later");
    assert_eq!(undo.preview("run").unwrap(), []);
}

#[test]
fn a_later_edit_is_overwritten_only_when_asked() {
    let scene = Scene::with(&[("after", "0"), ("between", "0"), ("clean", "0")]);
    ["after", "between", "clean"].into_iter().for_each(|path| scene.write(path, "run"));
    scene.put("between", "user");
    scene.command(|| scene.put("between", "user and run"));
    scene.put("after", "user");
    assert!(scene.undo.restore("run", Conflicts::Refuse).unwrap_err().contains("after and 1 other file have"));
    assert_eq!(scene.get("clean"), "run");
    assert_eq!(scene.undo.restore("run", Conflicts::Keep).unwrap().left, ["after", "between"]);
    assert_eq!([scene.get("after"), scene.get("clean")], ["user", "0"]);
    assert_eq!(scene.undo.restore("run", Conflicts::Overwrite).unwrap().restored, ["after", "between"]);
    assert_eq!(scene.get("between"), "0");
}

#[test]
fn an_edit_that_keeps_size_and_time_is_found() {
    let scene = Scene::with(&[("a", "1")]);
    let modified = fs::metadata(scene.at("a")).unwrap().modified().unwrap();
    let found = scene.command(|| {
        scene.put("a", "2");
        fs::File::options().write(true).open(scene.at("a")).unwrap().set_modified(modified).unwrap();
    });
    assert_eq!(found, ["a"]);
}

#[test]
fn overlapping_calls_of_one_run_do_not_conflict() {
    let scene = Scene::with(&[("a", "0"), ("b", "0")]);
    let slow = scene.undo.watch(&scene.folder, "run").unwrap();
    scene.put("a", "1");
    assert_eq!(scene.command(|| scene.put("a", "2")), ["a"]);
    scene.put("b", "1");
    scene.write("b", "2");
    scene.undo.apply(&scene.folder, "other", scene.folder.plan_write("c", "theirs").unwrap()).unwrap();
    scene.put("a", "3");
    assert!(scene.undo.restore("run", Conflicts::Refuse).unwrap_err().contains("still running"));
    assert_eq!(slow.finish().unwrap().len(), 1);
    scene.undo.restore("run", Conflicts::Refuse).unwrap();
    assert_eq!([scene.get("a"), scene.get("b"), scene.get("c")], ["0", "0", "theirs"]);
}

#[test]
fn an_abandoned_watch_leaves_conflicts_and_does_not_take_in_later_runs() {
    let scene = Scene::with(&[("a", "0")]);
    let watch = scene.undo.watch(&scene.folder, "died").unwrap();
    scene.put("a", "1");
    drop(watch);
    scene.write("b", "later");
    assert_eq!(conflicts(&scene, "died"), [("a".into(), true)]);
    scene.undo.restore("died", Conflicts::Overwrite).unwrap();
    assert_eq!([scene.get("a"), scene.get("b")], ["0", "later"]);
}

#[test]
fn regenerated_folders_and_git_are_left_out_and_foreseen() {
    let scene = Scene::with(&[(".git/HEAD", ""), ("target/CACHEDIR.TAG", ""), ("__pycache__/a", ""), ("src/a", "0")]);
    assert_eq!(scene.undo.foresee(&scene.folder).unwrap(), "Undo does not cover .git and target.");
    let found = scene.command(|| {
        for path in [".git/HEAD", "target/a", "node_modules/a", "src/CACHEDIR.TAG", "src/a"] {
            scene.put(path, "1");
        }
    });
    assert_eq!(found, ["src/CACHEDIR.TAG", "src/a"]);
}

#[test]
fn a_damaged_copy_is_never_put_back() {
    let scene = Scene::with(&[("a", "old")]);
    scene.write("a", "new");
    let mut pack = fs::read(scene.at("../undo/packs/0")).unwrap();
    pack[0] ^= 1;
    scene.put("../undo/packs/0", pack);
    assert_eq!(scene.undo.restore("run", Conflicts::Refuse).unwrap().left, ["a"]);
    assert_eq!(scene.get("a"), "new");
}

#[test]
fn many_small_packs_are_merged_without_loss() {
    let scene = Scene::with(&[]);
    for size in 0..40 {
        scene.put(&size.to_string(), "x".repeat(size));
        scene.write(&size.to_string(), "new");
    }
    assert!(fs::read_dir(scene.at("../undo/packs")).unwrap().count() <= 32);
    scene.undo.restore("run", Conflicts::Refuse).unwrap();
    (0..40).for_each(|size| assert_eq!(scene.get(&size.to_string()), "x".repeat(size)));
}
