import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { test } from "node:test";

import { ready } from "../support/computer.js";
import { addThread } from "../support/history.js";
import { SCRIPTED, site } from "../support/tools.js";
import { readyWindow, Window } from "../support/window.js";

test("--safe-graphics draws a window without compositing or shared buffers", async (t) => {
  const { window } = await readyWindow(t, { before: () => ["--safe-graphics"] });
  await window.sees("Write a message to start a thread.");
  const read = (pid, file) => readFileSync(`/proc/${pid}/${file}`, "utf8");
  const page = window.processes.find((pid) => read(pid, "cmdline").split("\0")[0].endsWith("WebKitWebProcess"));
  for (const name of ["WEBKIT_DISABLE_COMPOSITING_MODE", "WEBKIT_DISABLE_DMABUF_RENDERER"])
    assert.ok(read(page, "environ").includes(`${name}=1\0`), name);
  const colours = window.computer.exec("import", ["-window", window.id, "-format", "%k", "info:"]);
  assert.ok(Number(colours) > 50, `a window of ${colours} colours is blank`);
});

test("the window starts, and waits for no keyring, provider or MCP server that never answers", async (t) => {
  const { computer } = await ready(t);
  await computer.startKeyring();
  const silent = await site(computer, () => {});
  const keyed = await computer.run(["provider", "edit", "local", "--url", silent.url, "--key-stdin"], {
    input: "sk-1",
  });
  assert.equal(keyed.code, 0, keyed.stderr);
  await computer.bobbin("mcp", "add", "stuck", "--", ...SCRIPTED, "--start", "hang");
  await computer.bobbin("agent", "edit", "Helper", "--tool", "mcp:stuck");
  const thread = addThread(computer, { title: "Earlier", messages: 2 });
  const bus = ["--print-reply=literal", "--dest=org.freedesktop.DBus", "/"];
  const owner = ["org.freedesktop.DBus.GetConnectionUnixProcessID", "string:org.freedesktop.secrets"];
  process.kill(Number(/\d+\s*$/.exec(computer.exec("dbus-send", [...bus, ...owner]))), "SIGSTOP");

  const window = await Window.open(computer, { args: ["--thread", thread] });
  await window.sees("Message 1.");
  // Whatever gives up on one of them does so later than this.
  assert.ok((await window.script(() => performance.now())) < 9000);
  await window.click("Settings");
  await window.sees(silent.url);
  assert.deepEqual(await window.texts("[role=alert], .toast"), []);
});
