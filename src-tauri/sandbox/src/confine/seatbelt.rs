//! Seatbelt on macOS, through `sandbox-exec`. Of two rules that match, the later wins.

use std::ffi::OsString;
use std::path::Path;
use std::process::Command;

use super::{Access, Jail};

/// No service is listed that holds secrets or starts programs: not the keychain, the pasteboard or Launch Services.
const BASE: &str = r#"(version 1)
(deny default)
(allow process-exec process-fork)
(deny process-info*)
(allow signal process-info* (target same-sandbox))
(allow sysctl-read)
(deny sysctl-read (sysctl-name-prefix "kern.procargs"))
(allow ipc-posix-sem)
(allow ipc-posix-shm* (ipc-posix-name-prefix "/psm_") (ipc-posix-name-prefix "/__KMP_REGISTERED_LIB_"))
(allow iokit-open (iokit-registry-entry-class "RootDomainUserClient"))
(allow mach-lookup
  (global-name "com.apple.bsd.dirhelper")
  (global-name "com.apple.system.notification_center")
  (global-name "com.apple.system.opendirectoryd.libinfo")
  (global-name "com.apple.system.opendirectoryd.membership"))
(allow file-read-metadata)
(allow file-read* (literal "/") (literal "/dev/random") (literal "/dev/urandom"))
(allow file-read* file-write-data (literal "/dev/null") (literal "/dev/zero") (subpath "/dev/fd"))
"#;

/// Of Unix sockets, only the resolver's.
const NETWORK: &str = r#"(allow network-outbound (remote ip) (literal "/private/var/run/mDNSResponder"))
(allow network-bind network-inbound (local ip))
(allow system-socket (require-all (socket-domain AF_SYSTEM) (socket-protocol 2)))
(allow mach-lookup
  (global-name "com.apple.SystemConfiguration.DNSConfiguration")
  (global-name "com.apple.SystemConfiguration.configd")
  (global-name "com.apple.dnssd.service")
  (global-name "com.apple.networkd")
  (global-name "com.apple.trustd.agent"))
"#;

/// Spelt out, because a rule for one operation outranks a later one for `file-read*`.
const READ: &str = "file-read-data file-read-xattr file-map-executable";

pub fn wrap(jail: &Jail, program: &Path) -> Command {
    let mut command = Command::new("/usr/bin/sandbox-exec");
    let mut profile = [BASE, if jail.network { NETWORK } else { "" }].concat();
    for (index, (place, access)) in jail.view.places().enumerate() {
        // As a parameter, a path is never read as part of the profile.
        let mut parameter = OsString::from(format!("PLACE{index}="));
        parameter.push(place);
        command.arg("-D").arg(parameter);
        let path = format!(r#"(param "PLACE{index}")"#);
        profile += &match access {
            Access::Hidden => format!("(deny file-read-data file-read-xattr file-write* (subpath {path}))\n"),
            Access::Read => format!("(allow {READ} (subpath {path}))\n(deny file-write* (subpath {path}))\n"),
            Access::Write => {
                format!("(allow {READ} file-write* (subpath {path}))\n(deny file-write-unlink (literal {path}))\n")
            }
        };
    }
    command.arg("-p").arg(profile).arg("--").arg(program);
    command
}

#[cfg(test)]
mod tests {
    use super::super::{Confinement, View};
    use super::*;

    #[test]
    fn paths_stay_out_of_the_profile_and_the_network_needs_a_grant() {
        let folder = tempfile::Builder::new().prefix("(allow default)").tempdir().unwrap();
        let profile = |network| {
            let mut view = View::default();
            view.add(folder.path(), Access::Write);
            let command = wrap(&Jail { confinement: Confinement::Seatbelt, view, network }, Path::new("sh"));
            command.get_args().skip_while(|it| *it != "-p").nth(1).unwrap().to_string_lossy().into_owned()
        };
        assert!(profile(false).contains(r#"file-write* (subpath (param "PLACE0"))"#));
        assert!(!profile(false).contains("allow default") && !profile(false).contains("network"));
        assert!(profile(true).contains("network-outbound"));
    }
}
