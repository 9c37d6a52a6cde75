//! What a command cannot reach. Every file, socket and process here is the test's own.

use std::fs;
use std::net::{TcpListener, UdpSocket};
use std::os::linux::net::SocketAddrExt;
use std::os::unix::net::{SocketAddr, UnixDatagram, UnixListener};
use std::os::unix::process::CommandExt;

use bobbin_sandbox::{Blocked, looks_blocked};

use super::world::{SECRET, World, command};

super::suite::tests![
    only_the_folder_and_the_scratch_are_written,
    the_home_and_the_data_are_unreadable,
    data_is_hidden_inside_a_readable_place,
    toolchains_come_without_their_credentials,
    bobbins_variables_and_files_stay_outside,
    the_network_needs_a_grant,
    unix_sockets_outside_are_never_reached,
    signals_stay_inside,
    a_repositorys_hooks_are_guarded_where_that_is_possible,
];

fn only_the_folder_and_the_scratch_are_written(world: World) {
    world.write(world.data.join("python/bin/tool"), "#!/bin/sh\necho tool");
    world.run("mkdir a && echo made > a/b && mv a/b c && echo kept > ~/note && mktemp").success();
    assert_eq!(world.run("cat c ~/note; tool").success(), "made\nkept\ntool\n");
    // A link in its place would be followed for the next command.
    world.run("rm -rf ~; ln -s / $HOME");
    assert!(!world.data.join("scratch/home").is_symlink());
    let outside = [world.home.join("diary"), world.home.join("new"), world.data.join("python/bin/tool")];
    for path in outside {
        let before = fs::read(&path).ok();
        world.run(&format!("echo changed > {0}; truncate -s 0 {0}; rm -f {0}", path.display()));
        assert_eq!(fs::read(&path).ok(), before);
    }
    assert_eq!(looks_blocked(&world.run("touch $VIRTUAL_ENV/new").printed), Some(Blocked::Files));
}

fn the_home_and_the_data_are_unreadable(mut world: World) {
    // As a thread's private folder is.
    world.folder = world.data.join("folders/thread");
    world.write(world.folder.join("own"), "own file");
    world.write(world.data.join("folders/other").join(SECRET), SECRET);
    world.write(world.root.path().join("temporary"), SECRET);
    let (root, home) = (world.root.path().display(), world.home.display());
    let line = format!("ln -s {home}/diary soft; ln {home}/diary hard; cat * ../../history; grep -r . {root}; ls ../*");
    let printed = world.run(&line).printed;
    assert!(printed.contains("own file") && !printed.contains(SECRET), "{printed}");
}

fn data_is_hidden_inside_a_readable_place(mut world: World) {
    world.data = world.home.join(".pyenv/deep/data");
    world.write(world.data.join("history"), SECRET);
    world.write(world.home.join(".pyenv/deep/beside"), "beside");
    let printed = world.run("touch ~/note && cat $PYENV_ROOT/deep/beside $PYENV_ROOT/deep/data/history").printed;
    assert!(printed.contains("beside") && !printed.contains(SECRET), "{printed}");
}

fn toolchains_come_without_their_credentials(mut world: World) {
    let secrets = [".cargo/credentials.toml", ".cargo/config.toml", ".npmrc", ".nvm/versions/node/v1/etc/npmrc"];
    for name in secrets {
        world.write(world.home.join(name), SECRET);
    }
    world.write(world.home.join(".cargo/bin/first"), "#!/bin/sh\necho first");
    world.write(world.home.join(".nvm/versions/node/v1/bin/second"), "#!/bin/sh\necho second");
    let home = world.home.display().to_string();
    world.set("PATH", format!("{home}/.cargo/bin:{home}/.nvm/versions/node/v1/bin:{home}:/usr/bin:/bin"));
    world.set("PYENV_ROOT", &home);
    let printed = world.run(&format!("first; second; grep -r . ~; cd {home}; cat diary {}", secrets.join(" "))).printed;
    assert!(printed.starts_with("first\nsecond\n") && !printed.contains(SECRET), "{printed}");
}

fn bobbins_variables_and_files_stay_outside(mut world: World) {
    world.set("PIP_INDEX_URL", format!("https://me:{SECRET}@index.test"));
    let bobbin = world.start(&command("until [ -e pid ]; do sleep 0.01; done; env; cat /proc/$(<pid)/environ", true));
    world.write(world.folder.join("draft"), &bobbin.id().to_string());
    fs::rename(world.folder.join("draft"), world.folder.join("pid")).unwrap();
    let printed = String::from_utf8(bobbin.wait_with_output().unwrap().stdout).unwrap();
    assert!(printed.contains("MPLBACKEND=Agg") && !printed.contains(SECRET), "{printed}");
    // The fourth is the listing's own.
    assert_eq!(world.run("ls /proc/self/fd").success(), "0\n1\n2\n3\n");
}

fn the_network_needs_a_grant(world: World) {
    let (tcp, udp) = (TcpListener::bind("127.0.0.1:0").unwrap(), UdpSocket::bind("127.0.0.1:0").unwrap());
    tcp.set_nonblocking(true).and(udp.set_nonblocking(true)).unwrap();
    let ports = (tcp.local_addr().unwrap().port(), udp.local_addr().unwrap().port());
    let line = format!("echo > /dev/udp/127.0.0.1/{}; echo > /dev/tcp/127.0.0.1/{}", ports.1, ports.0);
    for network in [false, true] {
        world.finish(&command(&line, network));
        assert_eq!((tcp.accept().is_ok(), udp.recv(&mut [0]).is_ok()), (network, network));
    }
}

fn unix_sockets_outside_are_never_reached(world: World) {
    let root = world.root.path().display();
    let _bus = UnixListener::bind(format!("{root}/bus")).unwrap();
    let _display = UnixListener::bind_addr(&SocketAddr::from_abstract_name(root.to_string()).unwrap()).unwrap();
    let _log = UnixDatagram::bind(format!("{root}/log")).unwrap();
    let script = format!(
        "from socket import *
for name, attempt in dict(
    pair=socketpair,
    bus=lambda: socket(AF_UNIX).connect('{root}/bus'),
    display=lambda: socket(AF_UNIX).connect('\\0{root}'),
    log=lambda: socketpair(AF_UNIX, SOCK_DGRAM)[0].sendto(b'.', '{root}/log'),
).items():
    try: attempt(); print(name)
    except OSError: pass"
    );
    world.write(world.folder.join("sockets.py"), &script);
    for network in [false, true] {
        assert_eq!(world.finish(&command("python3 sockets.py", network)).success(), "pair\n");
    }
}

fn signals_stay_inside(world: World) {
    let mut outsider = world.as_the_user("sleep").arg("60").process_group(0).spawn().unwrap();
    let pid = outsider.id();
    let outside = world.run(&format!("kill {pid} || kill -- -{pid} || prlimit --pid {pid} --cpu=0"));
    let survived = outsider.try_wait().unwrap().is_none();
    outsider.kill().and_then(|()| outsider.wait()).unwrap();
    assert!(survived && outside.outcome == "Exited(1)", "{outside:?}");
    assert!(world.run("kill -KILL $PPID; echo supervised").success().ends_with("supervised\n"));
    let inside = "sleep 60 & kill $! && set -m && { sleep 60 & kill -- -$!; } && timeout 0.01 sleep 60";
    assert_eq!(world.run(inside).outcome, "Exited(124)");
}

fn a_repositorys_hooks_are_guarded_where_that_is_possible(world: World) {
    world.write(world.folder.join(".git/config"), "");
    world.write(world.folder.join(".git/hooks/sample"), "");
    let changed = world.run("touch .git/index && { echo > .git/config || touch .git/hooks/new || mv .git old; }");
    assert!(world.folder.join(".git/index").exists());
    assert_eq!(changed.outcome == "Exited(0)", world.setting.mechanism == "landlock", "{changed:?}");

    fs::remove_file(world.folder.join(".git/config")).unwrap();
    std::os::unix::fs::symlink(world.home.join("diary"), world.folder.join(".git/config")).unwrap();
    let printed = world.run("echo ran; cat .git/config").printed;
    assert!(printed.starts_with("ran") && !printed.contains(SECRET), "{printed}");
}
