//! The files that a confined child can see, said once for every mechanism.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};

/// Programs, libraries and their settings. `/etc/resolv.conf` is named because it is often a link into `/run`.
const SYSTEM: &str = if cfg!(target_os = "macos") {
    "/Applications /Library/Apple /Library/Developer /Library/Fonts /Library/Frameworks /Library/Java \
    /Library/Preferences /System/Cryptexes /System/Library /System/Volumes/Preboot /bin /etc /etc/resolv.conf /nix \
    /opt /sbin /usr /var/db/dyld /var/db/timezone /var/db/xcode_select_link /var/select"
} else {
    "/bin /etc /etc/resolv.conf /gnu/store /home/linuxbrew/.linuxbrew /lib /lib32 /lib64 /nix/store /opt \
    /run/current-system /sbin /snap /sys/devices/system /sys/fs/cgroup /usr /var/cache/fontconfig /var/lib/texmf"
};

/// Their permissions keep everyone out but root.
const ROOTS_SECRETS: &str = "/etc/NetworkManager/system-connections /etc/gshadow /etc/gshadow- /etc/letsencrypt \
    /etc/shadow /etc/shadow- /etc/ssh /etc/ssl/private /etc/wireguard";

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Access {
    Hidden,
    Read,
    Write,
}

/// A path has the access of the nearest place above it. Under none, it is hidden.
#[derive(Default, Serialize, Deserialize)]
pub struct View {
    /// Paths without links. The map's order puts a folder before what is in it.
    places: BTreeMap<PathBuf, Access>,
    /// Other names of places, such as `/bin` for `/usr/bin`.
    aliases: BTreeMap<PathBuf, PathBuf>,
    home: Option<PathBuf>,
    data: Option<PathBuf>,
}

impl View {
    /// The system without the user's home and Bobbin's `data`, even where those lie inside it.
    pub fn of_the_system(data: &Path) -> Self {
        let home = std::env::home_dir().and_then(|home| home.canonicalize().ok());
        let mut view = Self { home, data: data.canonicalize().ok(), ..Self::default() };
        SYSTEM.split_whitespace().for_each(|place| view.add(place, Access::Read));
        for place in [view.home.clone(), view.data.clone()].into_iter().flatten() {
            view.add(place, Access::Hidden);
        }
        if is_root() {
            ROOTS_SECRETS.split_whitespace().for_each(|place| view.add(place, Access::Hidden));
        }
        view
    }

    /// A path that does not exist is passed over.
    pub fn add(&mut self, path: impl AsRef<Path>, access: Access) {
        let (Ok(name), Ok(place)) = (std::path::absolute(&path), path.as_ref().canonicalize()) else { return };
        if name != place && access != Access::Hidden {
            self.aliases.insert(name.components().collect(), place.clone());
        }
        self.places.insert(place, access);
    }

    /// Makes a place that the user's settings name readable, unless that would open their home or Bobbin's data.
    pub fn lend(&mut self, path: impl AsRef<Path>) {
        let path = path.as_ref();
        let Some(place) = path.canonicalize().ok().filter(|_| path.is_absolute()) else { return };
        let opens_home = self.home.as_ref().is_some_and(|home| home.starts_with(&place));
        let opens_data = self.data.as_ref().is_some_and(|data| place.starts_with(data));
        if !opens_home && !opens_data && self.access(&place) != Access::Write {
            self.add(path, Access::Read);
        }
    }

    /// Protects the files through which a command could have Git run code later, outside the sandbox.
    pub fn guard_repository(&mut self, folder: &Path) {
        let git = folder.join(".git");
        // Links are never followed here: a command may have made them.
        let is_real = |path: &Path| path.symlink_metadata().is_ok_and(|metadata| !metadata.is_symlink());
        if !is_real(&git) {
            return;
        }
        // As a place of its own, the folder cannot be moved aside. A file of that name points to the repository.
        self.places.insert(git.clone(), if git.is_dir() { Access::Write } else { Access::Read });
        let guarded = ["config", "hooks"].map(|name| git.join(name));
        self.places.extend(guarded.into_iter().filter(|path| is_real(path)).map(|path| (path, Access::Read)));
    }

    /// The places that change something, each before those inside it.
    pub(super) fn places(&self) -> impl Iterator<Item = (&Path, Access)> {
        let matters = |place: &Path, access| {
            access == Access::Write || access != place.parent().map_or(Access::Hidden, |above| self.access(above))
        };
        let places = self.places.iter().map(|(place, access)| (place.as_path(), *access));
        places.filter(move |(place, access)| matters(place, *access))
    }

    /// The aliases that a new, empty root would lack, each with its target.
    #[cfg(target_os = "linux")]
    pub(super) fn missing_aliases(&self) -> impl Iterator<Item = (&PathBuf, &PathBuf)> {
        self.aliases.iter().filter(|(name, _)| {
            let under_another = name.ancestors().skip(1).any(|above| self.aliases.contains_key(above));
            !under_another && self.access(name) == Access::Hidden && name.iter().all(|part| part != "..")
        })
    }

    fn access(&self, path: &Path) -> Access {
        path.ancestors().find_map(|above| self.places.get(above).copied()).unwrap_or(Access::Hidden)
    }
}

fn is_root() -> bool {
    #[cfg(unix)]
    return rustix::process::geteuid().is_root();
    #[cfg(windows)]
    false
}
