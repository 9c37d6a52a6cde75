use std::fs;
use std::os::unix::fs::symlink;

use bobbin_folder::Conflicts;

use crate::Scene;

fn beside_a_secret() -> Scene {
    let scene = Scene::with(&[("in/file", "inside"), ("../out/file", "secret")]);
    symlink("../out", scene.at("up")).unwrap();
    symlink(scene.temp.path().join("out"), scene.at("far")).unwrap();
    symlink("../../out/new", scene.at("in/dangling")).unwrap();
    symlink("in", scene.at("near")).unwrap();
    symlink("loop", scene.at("loop")).unwrap();
    scene
}

#[test]
fn paths_that_stay_inside_work_however_they_are_spelt() {
    let scene = beside_a_secret();
    for path in ["in/file", "./in//file", "near/file", "near/../in/file", scene.at("in/file").to_str().unwrap()] {
        assert_eq!(scene.folder.locate(path).unwrap(), scene.at("in/file"));
    }
    for path in ["../out/file", "up/file", "far/file", "in/dangling", "~/file", scene.at("../out").to_str().unwrap()] {
        assert!(scene.folder.plan_write(path, "").unwrap_err().contains("outside"), "{path}");
    }
    assert!(scene.folder.locate("loop").unwrap_err().contains("loop of"));
}

#[test]
fn no_path_reaches_outside() {
    let (scene, mut random) = (beside_a_secret(), fastrand::Rng::with_seed(1));
    let names = ["..", ".", "in", "out", "work", "file", "up", "far", "near", "loop", "dangling"];
    for _ in 0..400 {
        let path: Vec<_> = (0..random.usize(1..5)).map(|_| names[random.usize(..names.len())]).collect();
        let path = if random.bool() { path.join("/") } else { scene.at(&path.join("/")).display().to_string() };
        let readings = [scene.folder.read(&path, None, None), scene.folder.search("ecre", Some(&path), false)];
        assert!(!format!("{readings:?}").contains("secret"), "{path}");
        if let Ok(edit) = scene.folder.plan_write(&path, "written") {
            scene.undo.apply(&scene.folder, "run", edit).unwrap();
        }
    }
    assert_eq!(scene.get("../out/file"), "secret");
    assert_eq!([scene.at("../out"), scene.at("..")].map(|dir| fs::read_dir(dir).unwrap().count()), [1, 3]);
}

#[test]
fn a_link_swapped_in_later_is_not_followed() {
    let scene = beside_a_secret();
    scene.write("in/file", "changed");
    let edit = scene.folder.plan_write("in/new", "written").unwrap();
    fs::remove_dir_all(scene.at("in")).unwrap();
    symlink("../out", scene.at("in")).unwrap();
    assert!(scene.undo.apply(&scene.folder, "run", edit).is_err());
    assert_eq!(scene.undo.restore("run", Conflicts::Overwrite).unwrap().left, ["in/file"]);
    assert!(scene.get("../out/file") == "secret" && !scene.at("../out/new").exists());
}

#[test]
fn a_pipe_hangs_nothing() {
    let scene = Scene::with(&[]);
    assert!(std::process::Command::new("mkfifo").arg(scene.at("pipe")).status().unwrap().success());
    assert!(scene.folder.read("pipe", None, None).unwrap_err().contains("not a regular file"));
    assert!(scene.folder.plan_write("pipe", "").is_err() && scene.folder.list("pipe").is_err());
    assert_eq!(scene.folder.search("x", None, false).unwrap().note, "0 matches");
    assert!(scene.command(|| ()).is_empty());
}
