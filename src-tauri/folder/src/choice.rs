use std::path::{Path, PathBuf};

/// The canonical form of a folder that the user picked, if tools may work in it. `data` is Bobbin's own folder.
pub fn check_choice(path: &Path, data: &Path) -> Result<PathBuf, String> {
    check(path, data, std::env::home_dir().as_deref())
}

fn check(path: &Path, data: &Path, home: Option<&Path>) -> Result<PathBuf, String> {
    let shown = path.display();
    let folder = dunce::canonicalize(path)
        .map_err(|error| format!("{shown} cannot be opened: {error}. Choose a folder that exists."))?;
    let data = canonical(data);
    let objection = if !folder.is_dir() {
        "is not a folder. Choose the folder that holds it"
    } else if folder.parent().is_none() {
        "is the whole disk. Choose the folder of one project"
    } else if home.is_some_and(|home| canonical(home).starts_with(&folder)) {
        "holds all of your home folder, keys and settings included. Choose the folder of one project"
    } else if data.starts_with(&folder) {
        "holds Bobbin's own data. Choose another folder"
    } else if folder.starts_with(&data) {
        "is part of Bobbin's own data. Choose another folder"
    } else {
        return Ok(folder);
    };
    Err(format!("{shown} {objection}."))
}

/// Canonical as far as it exists.
fn canonical(path: &Path) -> PathBuf {
    let path = std::path::absolute(path).unwrap_or_else(|_| path.to_owned());
    let found = path.ancestors().find_map(|up| Some(dunce::canonicalize(up).ok()?.join(path.strip_prefix(up).ok()?)));
    found.unwrap_or(path)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_a_folder_apart_from_the_home_and_the_data_may_be_chosen() {
        let temp = tempfile::tempdir().unwrap();
        let root = dunce::canonicalize(temp.path()).unwrap();
        for folder in ["home/project", "home/share/bobbin/threads"] {
            std::fs::create_dir_all(root.join(folder)).unwrap();
        }
        std::fs::write(root.join("home/file"), "").unwrap();
        let choose = |path: &str| check(&root.join(path), &root.join("home/share/bobbin"), Some(&root.join("home")));
        assert_eq!(choose("home/share/../project"), Ok(root.join("home/project")));
        for (path, cause) in [
            ("/", "whole disk"),
            (".", "home folder"),
            ("home", "home folder"),
            ("home/share", "holds Bobbin's"),
            ("home/share/bobbin/threads", "part of Bobbin's"),
            ("home/file", "not a folder"),
            ("missing", "cannot be opened"),
        ] {
            assert!(choose(path).unwrap_err().contains(cause), "{path}");
        }
        assert!(check(&root.join("home/project"), &root.join("home/project/not/yet"), None).is_err());
    }
}
