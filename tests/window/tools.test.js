import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { ROOT } from "../support/computer.js";
import { gate, say } from "../support/model-server.js";
import { calls, folderWith, giving, processesWith, uniqueSeconds } from "../support/tools.js";
import { eventually, until } from "../support/wait.js";
import { Key, readyWindow, recordOpening, Window } from "../support/window.js";

const TOOLS = giving("read_file", "write_file", "edit_file", "run_command");
const FIX = ["edit_file", { path: "report.md", old: "7,980", new: "8,420" }];

/** The window, in a thread whose folder has a report. */
async function atWork(t, tools = TOOLS, prepare) {
  let folder;
  const before = async (computer, model) => {
    await prepare?.(computer);
    folder = folderWith(computer, {
      "report.md": "Total: 7,980\n",
      "icon.bin": readFileSync(join(ROOT, "icons/32x32.png")),
    });
    model.otherwise = say("Done.");
    await computer.bobbin("ask", "--folder", folder.path, "Hello");
    return ["--thread", (await computer.newestThread()).id];
  };
  const opened = await readyWindow(t, { agent: tools, before });
  return { ...opened, folder };
}

test("an edit waits with its diff through a restart, is allowed, and is undone", async (t) => {
  let { computer, model, window, folder } = await atWork(t);
  model.will(calls(FIX), say("Fixed."));
  await window.send("Fix the total");
  await window.sees("Helper wants to change report.md");
  await window.kill();

  window = await Window.open(computer);
  await window.click("Hello");
  await window.sees("can be undone");
  assert.deepEqual(await window.texts(".removed .text, .added .text"), ["Total: 7,980", "Total: 8,420"]);
  await window.click("Allow");
  await window.sees("Fixed.");
  assert.equal(folder.read("report.md"), "Total: 8,420\n");

  await window.click("Undo changes…");
  await window.sees("Total: 7,980", "dialog .added");
  await window.click("Undo");
  await window.sees("changes to files were undone");
  await window.sees("undone", ".tool");
  assert.equal(folder.read("report.md"), "Total: 7,980\n");
});

test("undo asks before it overwrites a later edit, also one made while it is open", async (t) => {
  const { model, window, folder } = await atWork(t, giving("edit_file=allow"));
  model.will(calls(FIX));
  await window.send("Fix the total");
  await window.click("Undo changes…");
  await window.sees("Restore report.md");
  folder.write("report.md", "Mine\n");
  await window.click("Undo");
  await window.sees("edited since");
  assert.equal(folder.read("report.md"), "Mine\n");
  await window.click("Overwrite later edits");
  await eventually(() => assert.equal(folder.read("report.md"), "Total: 7,980\n"));
});

test("a declined command does not run, and one grant covers the rest until it is revoked", async (t) => {
  const { model, window, folder } = await atWork(t);
  const touch = (name) => calls(["run_command", { command: `touch ${name} # <img src=x>` }]);
  model.will(touch("a"), touch("b"), touch("c"), say("Three."), touch("d"));
  await window.send("Go");
  await window.sees("touch a # <img src=x>", "[aria-label=Approval]");
  await window.click("Decline…");
  await window.type("Reason", "Not that one", Key.ENTER);
  await window.sees("touch b", "[aria-label=Approval]");
  await window.click("Allow commands in this thread");
  await window.sees("Three.");
  assert.deepEqual(folder.list(), ["b", "c", "icon.bin", "report.md"]);

  await window.click("1 allowed");
  await window.click("Run commands in the sandbox");
  await window.click("Done");
  await window.send("Again");
  await window.sees("touch d", "[aria-label=Approval]");
});

test("a command's output streams, survives a kill, and its outcome is then unknown", async (t) => {
  let { computer, model, window } = await atWork(t, giving("run_command=allow"));
  const seconds = uniqueSeconds();
  model.will(calls(["run_command", { command: `seq 41 42; sleep ${seconds}` }]));
  await window.send("Count");
  await window.sees("41\n42", "[aria-label=Output]");
  process.kill(window.processes[0], "SIGKILL");
  await until(() => processesWith(seconds) === 0);
  await window.kill();

  window = await Window.open(computer);
  await window.click("Hello");
  await window.sees("outcome unknown");
  await window.script(() => document.querySelector(".tool summary").click());
  await window.sees("41\n42", ".tool dd");
});

test("files that a run makes show in the thread, to open or save, and a script is never opened", async (t) => {
  const { computer, model, window, folder } = await atWork(t, giving("run_command=allow"), recordOpening);
  model.will(calls(["run_command", { command: "cp icon.bin chart.png; echo ls > go.sh" }]));
  await window.send("Draw");
  await until(() => window.script(() => document.querySelector("img[alt='Made by a tool']").naturalWidth === 32));
  const opened = (path) =>
    eventually(() => assert.equal(readFileSync(join(computer.userHome, "opened"), "utf8"), path));
  await window.click((await window.texts(".files button"))[0].replace(/\s+/g, " "));
  await window.click("Open");
  await opened(join(folder.path, "chart.png"));

  await window.click("go.sh 3 B");
  assert.equal(await window.has("Open"), false);
  await window.click("Show in folder");
  await opened(folder.path);
  await window.click("go.sh 3 B");
  await window.click("Save as…");
  await window.answerDialog("Save as", () => window.shows("Saved"));
  assert.equal(readFileSync(join(computer.userHome, "go.sh"), "utf8"), "ls\n");
});

test("a folder is picked for a new thread in the system's dialog", async (t) => {
  const { computer, model, window } = await readyWindow(t, { agent: TOOLS });
  const folder = folderWith(computer, { "a.txt": "In the folder." }, "finances");

  await window.click("Choose a folder…");
  await window.answerDialog("Choose a folder", () => window.shows("finances"), `${folder.path}/`);
  model.will(calls(["read_file", { path: "a.txt" }]), say("Read it."));
  await window.send("Read");
  await window.sees("Read it.");
  assert.match(model.prompt().at(-1), /In the folder\./);
});

test("a user who is looking elsewhere is notified, without any of the thread's text", async (t) => {
  const { computer, model, window } = await atWork(t, TOOLS, (computer) => computer.startKeyring());
  let heard = "";
  const monitor = computer.scope.spawn("dbus-monitor", ["interface=org.freedesktop.Notifications"], {
    env: computer.env,
  });
  monitor.stdout.on("data", (more) => (heard += more));
  const away = gate();
  model.will((response) => away.then(() => calls(FIX)(response)));
  await window.send("Fix the total");
  await window.find("button", "Stop");
  window.xdotool("windowunmap", "--sync", window.id);
  away.open();
  await until(() => heard.includes("An agent is waiting for your approval."));
  assert.doesNotMatch(heard, /report|total/i);
});
