//! The variables that a child inherits. They are listed, so that a key in ours never reaches it, whatever its name.

use std::collections::BTreeMap;
use std::ffi::OsString;
use std::path::PathBuf;

pub type Variables = BTreeMap<String, OsString>;

// Names are compared without case, and a final `*` stands for any ending.
const LOCALE: &str = "LANG LANGUAGE LC_* TZ USER LOGNAME";
const PLACES: &str = "HOME SHELL TMPDIR XDG_CACHE_HOME XDG_CONFIG_DIRS XDG_CONFIG_HOME XDG_DATA_DIRS XDG_DATA_HOME \
    XDG_STATE_HOME ZDOTDIR PIP_CONFIG_FILE NPM_CONFIG_USERCONFIG NPM_CONFIG_PREFIX NPM_CONFIG_CACHE UV_CACHE_DIR \
    CARGO_HOME GOPATH";
const DESKTOP: &str = "DBUS_SESSION_BUS_ADDRESS DISPLAY DOCKER_HOST SSH_AUTH_SOCK WAYLAND_DISPLAY XAUTHORITY \
    XDG_CURRENT_DESKTOP XDG_RUNTIME_DIR";
const WINDOWS: &str = "APPDATA COMSPEC HOMEDRIVE HOMEPATH LOCALAPPDATA NUMBER_OF_PROCESSORS OS PATHEXT \
    PROCESSOR_ARCHITECTURE PROGRAMDATA PROGRAMFILES PROGRAMFILES(X86) PROGRAMW6432 PSMODULEPATH SYSTEMDRIVE \
    SYSTEMROOT TEMP TMP USERDOMAIN USERNAME USERPROFILE WINDIR";
const VERSIONS: &str = "DEVELOPER_DIR GOROOT JAVA_HOME PYENV_VERSION RBENV_VERSION RUSTUP_TOOLCHAIN";
const PROXIES: &str = "ALL_PROXY HTTP_PROXY HTTPS_PROXY NO_PROXY";
const AUTHORITIES: &str = "AWS_CA_BUNDLE CARGO_HTTP_CAINFO CURL_CA_BUNDLE GIT_SSL_CAINFO NIX_SSL_CERT_FILE \
    NODE_EXTRA_CA_CERTS NPM_CONFIG_CAFILE PIP_CERT REQUESTS_CA_BUNDLE SSL_CERT_DIR SSL_CERT_FILE";
const MIRRORS: &str = "COREPACK_NPM_REGISTRY GOPROXY NPM_CONFIG_REGISTRY PIP_CLIENT_CERT PIP_DEFAULT_TIMEOUT \
    PIP_EXTRA_INDEX_URL PIP_FIND_LINKS PIP_INDEX_URL PIP_NO_INDEX PIP_PROXY PIP_TRUSTED_HOST RUSTUP_DIST_SERVER \
    UV_DEFAULT_INDEX UV_EXTRA_INDEX_URL UV_INDEX UV_INDEX_URL UV_NATIVE_TLS";

/// For a child that runs as the user would run it. `PATH` is the caller's to add.
pub fn unconfined() -> Variables {
    let mut variables = inherit(&[LOCALE, PLACES, DESKTOP, WINDOWS, VERSIONS, PROXIES, AUTHORITIES, MIRRORS]);
    variables.extend(crate::toolchains::variables());
    variables
}

/// For a child in the sandbox. `PATH`, `HOME` and `TMPDIR` are the caller's to add.
pub fn confined(network: bool) -> Variables {
    let mut variables = inherit(&[LOCALE, VERSIONS]);
    variables.extend(crate::toolchains::variables());
    if network {
        variables.extend(inherit(&[PROXIES, AUTHORITIES]));
        // The address of a private mirror may hold its password.
        variables.extend(inherit(&[MIRRORS]).into_iter().filter(|(_, value)| !value.to_string_lossy().contains('@')));
    }
    variables
}

/// The certificates of private authorities, which are often kept in the home folder.
pub fn authorities() -> impl Iterator<Item = PathBuf> {
    inherit(&[AUTHORITIES]).into_values().map(PathBuf::from)
}

/// The one spelling of a name: Windows takes `Path` and `PATH` for the same variable.
pub fn canonical(name: &str) -> String {
    if cfg!(windows) { name.to_ascii_uppercase() } else { name.to_owned() }
}

fn inherit(lists: &[&str]) -> Variables {
    let ours = std::env::vars_os().filter_map(|(name, value)| Some((canonical(name.to_str()?), value)));
    ours.filter(|(name, _)| lists.iter().any(|list| is_listed(name, list))).collect()
}

fn is_listed(name: &str, list: &str) -> bool {
    let name = name.to_ascii_uppercase();
    list.split_whitespace().any(|entry| entry.strip_suffix('*').map_or(name == entry, |start| name.starts_with(start)))
}
