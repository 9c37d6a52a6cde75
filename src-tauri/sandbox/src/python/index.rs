//! The user's way to a package index, carried into the sandbox, where pip cannot read their settings.

use std::path::PathBuf;

use crate::environment::Variables;

/// Not `target` or `user`, say, which would put packages elsewhere.
const OPTIONS: &str =
    "cert client-cert default-timeout extra-index-url find-links index-url no-index proxy retries timeout trusted-host";

/// A later section overrides an earlier one.
const SECTIONS: [&str; 4] = ["global.", "download.", "install.", ":env:."];

/// The variables that say what `pip config list` printed.
pub fn variables(listing: &str) -> Variables {
    let in_order = SECTIONS.iter().flat_map(|section| listing.lines().filter_map(|line| line.strip_prefix(*section)));
    let settings = in_order.filter_map(|setting| setting.split_once('='));
    settings
        .filter(|(option, _)| OPTIONS.split(' ').any(|wanted| wanted == *option))
        .map(|(option, value)| {
            (format!("PIP_{}", option.to_ascii_uppercase().replace('-', "_")), unquote(value).into())
        })
        .collect()
}

/// The certificates and folders of wheels that those variables name.
pub fn files(variables: &Variables) -> Vec<PathBuf> {
    let values = variables.values().filter_map(|value| value.to_str());
    let words = values.flat_map(|value| value.split_whitespace().chain([value]));
    words.map(|word| PathBuf::from(word.trim_start_matches("file://"))).filter(|path| path.is_absolute()).collect()
}

/// Values are printed as Python strings, with a list's items on lines of their own.
fn unquote(value: &str) -> String {
    let pieces = value.trim_matches(['\'', '"']).split(r"\\").map(|piece| piece.replace(r"\n", " "));
    let text = pieces.collect::<Vec<_>>().join(r"\");
    // pip would look for `~` in the sandbox's home.
    match (text.trim().strip_prefix("~/"), std::env::home_dir()) {
        (Some(rest), Some(home)) => home.join(rest).to_string_lossy().into_owned(),
        _ => text.trim().to_owned(),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_environment_wins_and_other_options_stay_behind() {
        let listing = ":env:.index-url='https://b.test'\nglobal.index-url='https://a.test'\nglobal.target='/a'\n\
            install.trusted-host='\\na.test\\nb.test'";
        let expected = [("PIP_INDEX_URL", "https://b.test"), ("PIP_TRUSTED_HOST", "a.test b.test")];
        assert_eq!(variables(listing), expected.map(|(name, value)| (name.into(), value.into())).into());
    }
}
