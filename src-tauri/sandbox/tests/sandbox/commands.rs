//! A command's output, and the ways it ends.

use std::io::Write;
use std::time::Duration;

use bobbin_sandbox::OUTPUT_LIMIT;

use super::stand_in::Job;
use super::world::{STRAY, World, command};

super::suite::tests![
    the_probe_finds_the_mechanism,
    outputs_are_merged_in_order_as_text,
    a_signal_is_told_from_an_exit_code,
    a_command_is_ended_at_its_limits,
    background_processes_end_with_the_command,
    dropping_the_command_asks_first_and_then_ends_it,
    the_tree_ends_when_bobbin_is_killed,
    a_folder_that_holds_the_home_is_refused,
];

fn the_probe_finds_the_mechanism(world: World) {
    assert_eq!(world.finish(&Job::Probe).outcome.to_lowercase(), world.setting.mechanism);
}

fn outputs_are_merged_in_order_as_text(world: World) {
    let line = r"echo 1; echo 2 >&2; cat; echo 3 >/dev/stderr; printf '\xe8\xaa'; sleep 0.05; printf '\x9e\xff\xe8'";
    assert_eq!(world.run(line).success(), "1\n2\n3\n語\u{fffd}\u{fffd}");
}

fn a_signal_is_told_from_an_exit_code(world: World) {
    assert_eq!(world.run("exec >&- 2>&-; sleep 0.05; exit 7").outcome, "Exited(7)");
    assert_eq!(world.run("kill -KILL $$").outcome, "Signalled(9)");
}

fn a_command_is_ended_at_its_limits(world: World) {
    let slow = Job::Command { line: "sleep 60".into(), network: false, confined: true, time_limit: Duration::ZERO };
    assert_eq!(world.finish(&slow).outcome, "TimedOut");
    let ran = world.run("yes");
    assert_eq!((ran.outcome.as_str(), ran.printed.len()), ("OutputLimit", OUTPUT_LIMIT));
}

fn background_processes_end_with_the_command(world: World) {
    assert_eq!(world.run(STRAY).success(), "ready\n");
    assert!(!world.stray_is_alive());
}

fn dropping_the_command_asks_first_and_then_ends_it(world: World) {
    let line = format!("trap ': > asked' TERM; {STRAY}; sleep 60 & wait");
    let mut bobbin = world.start_until_ready(&command(&line, false));
    assert!(world.stray_is_alive());
    bobbin.stdin.as_ref().unwrap().write_all(b".").unwrap();
    world.wait_for_the_stray_to_end();
    bobbin.kill().and_then(|()| bobbin.wait()).unwrap();
    assert!(world.folder.join("asked").exists());
}

fn the_tree_ends_when_bobbin_is_killed(world: World) {
    let mut bobbin = world.start_until_ready(&command(&format!("{STRAY}; sleep 60"), false));
    bobbin.kill().and_then(|()| bobbin.wait()).unwrap();
    world.wait_for_the_stray_to_end();
}

fn a_folder_that_holds_the_home_is_refused(mut world: World) {
    world.folder = world.root.path().into();
    assert!(world.run("true").outcome.ends_with("Choose a smaller one."));
}
