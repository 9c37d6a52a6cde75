import assert from "node:assert/strict";
import { once } from "node:events";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";

import { PROGRAMS } from "../support/computer.js";
import { addThread } from "../support/history.js";
import { finish, forever, gate, refuse, stream, text } from "../support/model-server.js";
import { eventually, until } from "../support/wait.js";
import { Key, readyWindow, Window } from "../support/window.js";

const withBus = (t) => readyWindow(t, { before: async (computer) => void (await computer.startKeyring()) });
const quit = (window) => window.xdotool("windowfocus", "--sync", window.id, "key", "ctrl+q");

test("a second start hands its thread to the window that is open", async (t) => {
  const { computer, window } = await withBus(t);
  const thread = addThread(computer, { title: "Asked for", messages: 2 });
  const second = computer.scope.spawn(join(PROGRAMS, "bobbin-desktop"), ["--thread", thread], {
    env: computer.env,
    stdio: "ignore",
  });
  assert.deepEqual(await once(second, "exit"), [0, null]);
  await window.sees("Asked for", "h1");
});

test("quitting with a live run asks, and the window comes back where it was", async (t) => {
  const { computer, model, window } = await readyWindow(t);
  await window.resize(900, 640);
  window.xdotool("windowmove", "--sync", window.id, "120", "80");
  model.will(stream(text("Half"), forever));
  await window.send("Go");
  await window.sees("Half");
  quit(window);
  await window.answerDialog("Quit Bobbin\\?", () => model.calls[0].closed);
  await until(() =>
    window.processes.every((pid) => !readFileSync(`/proc/${pid}/cmdline`, "utf8").includes("bobbin-desktop")),
  );

  const again = await Window.open(computer);
  await again.sees("Bobbin closed before this answer was finished.");
  await eventually(() => assert.match(again.xdotool("getwindowgeometry", again.id), /120,80[^]*900x640/));
});

test("the global key brings up a new thread, and a sheet lists the others", async (t) => {
  const { window } = await readyWindow(t);
  await window.click("Settings");
  await window.choose("A key for a new thread, from any program", "Ctrl+Alt+B");
  await until(async () => (window.xdotool("key", "ctrl+alt+b", "sleep", "0.2"), window.has("Temporary")));
  await window.chord(Key.CONTROL, "/");
  await window.sees("Find in this thread", "dialog");
});

test("a run that ends in the background is notified, and the log has codes but no text or key", async (t) => {
  const { computer, model, window } = await withBus(t);
  await computer.run(["provider", "edit", "local", "--key-stdin"], { input: "sk-planted-0123456789" });
  let heard = "";
  const monitor = computer.scope.spawn("dbus-monitor", ["interface=org.freedesktop.Notifications"], {
    env: computer.env,
  });
  monitor.stdout.on("data", (more) => (heard += more));
  const away = gate();
  model.will(
    refuse(401, "Bad key sk-planted-0123456789 for quokkasecret"),
    stream(text("The quokkasecret"), away, finish()),
  );
  await window.send("Tell the quokkasecret");
  await window.click("Retry");
  await window.sees("The quokkasecret", ".markdown");
  window.xdotool("windowunmap", "--sync", window.id);
  away.open();
  await until(() => heard.includes("An agent has answered."));
  const log = readFileSync(join(computer.home, "bobbin.log"), "utf8");
  assert.match(log, /window \d[^]*run_\w+ failed unauthorized\n[^]*run_\w+ completed\n/);
  assert.doesNotMatch(log + heard, /quokka|planted/);
});
