//! What may be asked of pip.

use std::sync::LazyLock;

use regex_lite::Regex;

static REQUIREMENT: LazyLock<Regex> = LazyLock::new(|| {
    let name = "[a-z0-9](?:[a-z0-9._-]*[a-z0-9])?";
    let version = "(?:===?|~=|!=|<=?|>=?) *[0-9][a-z0-9.*+!_-]*";
    let whole = format!(r"(?i)^{name}(?:\[{name}(?:, *{name})*\])?(?: *{version}(?: *, *{version})*)?$");
    Regex::new(&whole).expect("it is valid")
});

/// pip takes whatever ends like an archive for a file.
static ARCHIVE: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(r"(?i)\.(?:whl|zip|tar|tgz|tbz|txz|tlz|tar\.(?:gz|bz2|xz|lz|lzma))(?:\[|$)").expect("it is valid")
});

/// Accepts a package's name, with extras and versions: no option, path, URL or marker.
pub fn check_package(requirement: &str) -> Result<(), String> {
    if REQUIREMENT.is_match(requirement) && !ARCHIVE.is_match(requirement) {
        return Ok(());
    }
    Err(format!(
        "{requirement:?} is not a package. Give a name, with extras and versions if needed, such as pandas[excel]>=2."
    ))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_names_extras_and_versions_pass() {
        for good in ["pandas", "ruamel.yaml", "Scikit_Learn==1.*", "a[b, c-d] >= 2.0rc1, <3", "torch==2.1+cpu"] {
            assert_eq!(check_package(good), Ok(()));
        }
        let options = ["-r", "--pre", "a --pre", "a\n--pre", "a; os_name=='nt'", "", "a b", "a==", "a[]", "pаndas"];
        let places = [".", "./a", "/a", "a/b", "a.whl", "a.TAR.GZ[b]", "a @ https://a.test/a", "git+https://a.test"];
        for bad in options.into_iter().chain(places) {
            assert!(check_package(bad).is_err(), "{bad}");
        }
    }
}
