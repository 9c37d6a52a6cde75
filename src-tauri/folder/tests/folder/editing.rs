use std::fs;

use bobbin_domain::{ChangeKind, LineKind};

use crate::{Scene, spellings};

#[test]
fn an_edit_or_a_write_keeps_the_spelling_of_a_file() {
    let (old, new) = ("Crème brûlée\nPâté de campagne\nCafé\n", "Crème brûlée\nThé\nGâteau\nCafé\n");
    let scene = Scene::with(&[]);
    for (before, after) in spellings(old).into_iter().zip(spellings(new)) {
        scene.put("edited", &before);
        scene.put("written", &before);
        scene.edit("edited", "\nPâté de campagne\n", "\nThé\nGâteau\n");
        scene.write("written", new);
        assert_eq!(fs::read(scene.at("edited")).unwrap(), after);
        assert_eq!(fs::read(scene.at("written")).unwrap(), after);
    }
}

#[test]
fn untouched_lines_keep_mixed_endings() {
    let scene = Scene::with(&[("a", "1\r\n2\n3\r\n4\r\n5"), ("b", "1\r\n2\n3\r\n4\r\n5")]);
    scene.edit("a", "1\n2\n3\n4", "1\n2\nx\ny\n4");
    scene.write("b", "1\n2\nx\ny\n4\n5");
    assert_eq!([scene.get("a"), scene.get("b")], ["1\r\n2\nx\r\ny\r\n4\r\n5"; 2]);
}

#[test]
fn an_edit_that_cannot_be_made_says_why() {
    let scene = Scene::with(&[("a", "aaa\n\tb c\nb c\n"), (".git/config", "")]);
    scene.put("latin", b"Cr\xe8me br\xfbl\xe9e\n");
    scene.put("broken", b"\xef\xbb\xbfa\xff");
    for (path, old, new, cause) in [
        ("a", "z", "y", "is not in a."),
        ("a", "  b  c", "y", "other white space"),
        ("a", "b c", "y", "2 times"),
        ("a", "aa", "y", "2 times"),
        ("a", "", "y", "empty"),
        ("a", "aaa", "aaa", "the same"),
        ("none", "a", "b", "does not exist"),
        ("latin", "Crème", "北", "has no “北”"),
        ("broken", "a", "b", "would damage"),
        (".git/config", "a", "b", "belongs to git"),
    ] {
        let error = scene.folder.plan_edit(path, old, new, false).unwrap_err();
        assert!(error.contains(cause), "{error}");
    }
    assert_eq!(scene.folder.plan_edit("a", "b c", "d", true).unwrap().note(), "+2 −2");
}

#[test]
fn a_plan_shows_its_diff_and_changes_nothing() {
    let scene = Scene::with(&[("a", "1\n2\n3\n4\n5\n6\n7\n8\n9\n10\n")]);
    let diff = scene.folder.plan_edit("./a", "6\n", "six\n", false).unwrap().diff();
    let texts: Vec<_> = diff.lines.iter().map(|line| line.text.as_str()).collect();
    assert_eq!(texts, ["line 3", "3", "4", "5", "6", "six", "7", "8", "9"]);
    assert_eq!([diff.lines[0].kind, diff.lines[4].kind], [LineKind::Gap, LineKind::Removed]);
    let long = scene.folder.plan_write("new/b", &"x\n".repeat(2_500)).unwrap();
    assert_eq!((long.kind(), long.base(), long.note()), (ChangeKind::Created, String::new(), "+2500".into()));
    assert_eq!(long.diff().remark.unwrap(), "500 more changed lines are not shown.");
    assert!(!scene.at("new").exists());
}

#[test]
fn a_file_that_changed_since_the_plan_is_left_alone() {
    let scene = Scene::with(&[("old", "one")]);
    for path in ["old", "new"] {
        let edit = scene.folder.plan_write(path, "agent").unwrap();
        scene.put(path, "two");
        assert!(scene.undo.apply(&scene.folder, "run", edit).unwrap_err().contains("has changed since"));
        assert_eq!(scene.get(path), "two");
    }
    assert_eq!(scene.undo.preview("run").unwrap(), []);
}

#[cfg(unix)]
#[test]
fn a_write_keeps_permissions_and_links_and_respects_read_only() {
    use std::os::unix::fs::{PermissionsExt, symlink};
    let scene = Scene::with(&[("bin/run", "old")]);
    fs::set_permissions(scene.at("bin/run"), fs::Permissions::from_mode(0o750)).unwrap();
    symlink(scene.at("bin/run"), scene.at("link")).unwrap();
    assert_eq!(scene.folder.plan_write("link", "").unwrap().path(), "bin/run");
    scene.write("link", "new");
    assert!(scene.at("link").is_symlink() && scene.get("bin/run") == "new");
    assert_eq!(fs::metadata(scene.at("bin/run")).unwrap().permissions().mode() & 0o777, 0o750);
    fs::set_permissions(scene.at("bin/run"), fs::Permissions::from_mode(0o444)).unwrap();
    assert!(scene.folder.plan_write("link", "").unwrap_err().contains("read-only"));
}
