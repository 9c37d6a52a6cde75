import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { fresh } from "../support/computer.js";
import { event, stream, text } from "../support/model-server.js";
import { ofType, refusal } from "../support/terminal.js";
import { calls, EVERYTHING, giving, outputs } from "../support/tools.js";
import { Window } from "../support/window.js";
import { processesOn } from "./support/aftermath.js";
import { TIME_CAP } from "./support/confinement.js";
import { LONG_ONLY } from "./support/plan.js";

const KEY = "sk-planted-7c1e5b09a4d2f638";
/** A message that shortens the key still gives it away. */
const TAIL = KEY.slice(-12);
const UNZIP =
  "import sys, zipfile; z = zipfile.ZipFile(sys.argv[1]); [sys.stdout.buffer.write(z.read(n)) for n in z.namelist()]";

test("a planted key reaches its service, and no child, event, page, log, export or file", async (t) => {
  const { computer, model } = await fresh(t);
  await computer.startKeyring();
  // It is both in the keyring and in a variable, whose name does not give away what it holds.
  computer.env.WORK = KEY;
  const flags = ["--key-stdin", "--header-env", "X-Key=WORK"];
  model.key = KEY;
  await computer.run(["provider", "add", "local", "--url", model.url, "--retries", "0", ...flags], { input: KEY });
  await computer.bobbin("tool", "add", "own", "--description", "Lists variables.", "--", "env");
  await computer.bobbin("mcp", "add", "srv", "--", ...EVERYTHING);
  const tools = giving("run_command=allow", "own=allow", "mcp:srv=allow");
  await computer.bobbin("agent", "add", "Helper", "--provider", "local", "--model", "test-model", ...tools);
  await computer.bobbin("settings", "--model-titles", "false");
  const script = () => [
    calls(["run_command", { command: "env" }], ["own"], ["srv__get-env"]),
    stream(text("Half"), event({ error: { message: `The key ${KEY} was revoked.` } })),
  ];
  const seen = {};

  model.will(...script());
  const { events, stdout, stderr } = await computer.run(["ask", "--json", "--raw", "Planted question"]);
  assert.deepEqual(
    outputs(events).map((output) => output.includes("PATH")),
    [true, true, true],
  );
  assert.match(ofType(events, "run_status").at(-1).error.message, /was revoked/);
  seen.events = stdout + stderr;

  const window = await Window.open(computer);
  model.will(...script());
  await window.send("Again");
  await window.sees("was revoked");
  seen.page = await window.script(() => document.documentElement.outerHTML);
  seen.requests = model.calls.map(({ bytes }) => bytes).join();
  seen.log = readFileSync(join(computer.home, "bobbin.log"), "utf8");
  assert.match(seen.log, /failed/);

  const out = (name) => join(computer.userHome, name);
  for (const format of ["md", "html", "bobbin"]) {
    await computer.bobbin("thread", "export", "--all", "--format", format, "--out", out(format));
  }
  await computer.bobbin("backup", out("backup"));
  // A search of their bytes would not see through the compression.
  for (const name of ["bobbin", "backup"]) {
    seen[name] = computer.exec("python3", ["-c", UNZIP, out(name)]);
    assert.match(seen[name], /Planted question/);
  }
  seen.agent = await computer.bobbin("agent", "export", "Helper");

  assert.deepEqual(
    Object.keys(seen).filter((name) => seen[name].includes(TAIL)),
    [],
  );
  assert.deepEqual(computer.filesHolding(TAIL), []);
});

test("a keyring that never answers is given up, with advice", { ...TIME_CAP, ...LONG_ONLY }, async (t) => {
  const { computer, model } = await fresh(t);
  await computer.startKeyring();
  const keyring = processesOn(computer).find(({ line }) => line.startsWith("gnome-keyring-daemon"));
  process.kill(keyring.pid, "SIGSTOP");
  const adding = ["provider", "add", "local", "--url", model.url, "--key-stdin"];
  assert.match(await refusal(computer, adding, { input: KEY }), /keyring[^]*--key-env/);
  assert.deepEqual(computer.filesHolding(TAIL), []);
});
