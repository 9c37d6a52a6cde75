//! Unconfined children.

use std::io::Write;
use std::time::Duration;

use rustix::process::{Pid, Signal, kill_process_group};

use super::stand_in::Job;
use super::world::{SECRET, STRAY, World};

super::suite::tests![
    a_program_talks_through_its_streams,
    a_program_gets_only_listed_and_given_variables,
    a_program_is_found_on_the_login_shells_path,
    what_cannot_start_is_explained,
    dropping_the_tree_asks_first_and_then_ends_it,
    the_tree_ends_when_bobbins_group_is_killed,
    without_a_sandbox_only_approved_commands_run,
];

fn script(text: &str) -> Job {
    Job::Program { command: "sh".into(), arguments: vec!["-c".into(), text.into()] }
}

fn named(command: &str) -> Job {
    Job::Program { command: command.into(), arguments: Vec::new() }
}

fn a_program_talks_through_its_streams(world: World) {
    let ran = world.finish(&script("read line; echo \"$line\"; echo aside >&2; pwd; exit 3"));
    assert_eq!(ran.printed, format!("input\n{}\n", world.folder.display()));
    assert_eq!(ran.outcome, "exit status: 3");
}

fn a_program_gets_only_listed_and_given_variables(mut world: World) {
    world.set("https_proxy", "http://proxy.test");
    let variables = world.finish(&named("env")).printed;
    assert!(variables.contains("GIVEN=given-secret") && variables.contains("https_proxy="), "{variables}");
    assert!(!variables.contains(SECRET));
    let supervisor = world.finish(&script("cat /proc/$PPID/cmdline /proc/$PPID/environ")).printed;
    assert!(supervisor.contains("--supervise") && !supervisor.contains("secret"), "{supervisor}");
}

fn a_program_is_found_on_the_login_shells_path(mut world: World) {
    world.set("SHELL", "/bin/bash");
    world.write(world.home.join(".bash_profile"), "printf Welcome; PATH=$HOME/tools:$PATH");
    world.write(world.home.join("tools/runner"), "#!/usr/bin/env interpreter\n");
    world.write(world.home.join("tools/interpreter"), "#!/bin/sh\necho found");
    assert_eq!(world.finish(&named("runner")).printed, "found\n");
}

fn what_cannot_start_is_explained(world: World) {
    let missing = world.finish(&named("no-such-program")).outcome;
    assert_eq!(missing, "The program \"no-such-program\" was not found. Install it, or give its full path.");
    world.write(world.folder.join("broken"), "#!/no/such/interpreter\n");
    assert!(world.finish(&named("./broken")).outcome.contains("broken could not be started"));
    std::fs::remove_dir_all(&world.folder).unwrap();
    assert!(world.finish(&named("true")).outcome.ends_with("is not there. Create it, or choose another."));
}

fn dropping_the_tree_asks_first_and_then_ends_it(world: World) {
    let mut bobbin = world.start_until_ready(&script(&format!("trap ': > asked' TERM; {STRAY}; sleep 60 & wait")));
    assert!(world.stray_is_alive());
    bobbin.stdin.as_ref().unwrap().write_all(b".").unwrap();
    world.wait_for_the_stray_to_end();
    bobbin.kill().and_then(|()| bobbin.wait()).unwrap();
    assert!(world.folder.join("asked").exists());
}

/// A terminal signals the whole group, and the supervisor has to be outside it.
fn the_tree_ends_when_bobbins_group_is_killed(world: World) {
    let mut bobbin = world.start_until_ready(&script(&format!("{STRAY}; sleep 60")));
    kill_process_group(Pid::from_child(&bobbin), Signal::KILL).unwrap();
    bobbin.wait().unwrap();
    world.wait_for_the_stray_to_end();
}

fn without_a_sandbox_only_approved_commands_run(world: World) {
    assert_eq!(world.finish(&Job::Probe).outcome, "None");
    assert!(world.run("true").outcome.starts_with("This computer has no sandbox."));
    let line = "cat ~/diary; echo $OPENAI_API_KEY".into();
    let outside = Job::Command { line, network: false, confined: false, time_limit: Duration::MAX };
    assert_eq!(world.finish(&outside).success(), format!("{SECRET}\n"));
}
