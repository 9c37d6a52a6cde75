// What the tests of the terminal program share: reading its events, and running it in a real terminal.

import assert from "node:assert/strict";
import { execFile } from "node:child_process";
import { once } from "node:events";
import { join } from "node:path";
import { stripVTControlCharacters } from "node:util";
import { PROGRAMS } from "./computer.js";
import { call, finish, forever, stream, text } from "./model-server.js";
import { until } from "./wait.js";

export const BOBBIN = join(PROGRAMS, "bobbin");

export const ofType = (events, type) => events.filter((event) => event.type === type);
export const statuses = (events) => ofType(events, "run_status").map((event) => event.status);
export const textOf = (events, type = "text_delta") => ofType(events, type).reduce((all, { text }) => all + text, "");
export const outline = (events) => events.map((event) => (event.type === "run_status" ? event.status : event.type));
export const said = (thread) => thread.messages.map(({ role, text }) => `${role}: ${text}`);

/** A reply that calls `current_time` once for each id. */
export const asksTime = (...ids) =>
  stream(...ids.map((id, index) => call(index, id, "current_time")), finish("tool_calls"));

/** What holds for every list of events: it starts and ends with the status, and is numbered without gaps. */
export function assertWellFormed(events) {
  assert.deepEqual([events[0].type, events.at(-1).type], ["run_status", "run_status"]);
  events.forEach((event, index) => {
    assert.deepEqual([event.run_id, event.seq], [events[0].run_id, events[0].seq + index]);
  });
}

/** Runs a command that streams a run with `--json`, and adds the run's id, its thread and its last event. */
export async function follow(computer, ...args) {
  const { code, events, stderr } = await computer.run([...args, "--json"]);
  assert.ok(events.length > 0, stderr);
  assertWellFormed(events);
  const last = events.at(-1);
  return { code, events, last, run: last.run_id, thread: last.thread_id };
}

export const ask = (computer, ...args) => follow(computer, "ask", ...args);

/** Starts a run whose answer stalls after "Half", or goes on with `rest`, and returns once that much is printed. */
export async function halfway(computer, model, { args = ["Question"], rest = [forever] } = {}) {
  model.will(stream(text("Half"), ...rest));
  const program = computer.start(["ask", "--json", ...args]);
  const delta = await until(() => ofType(program.events, "text_delta")[0]);
  return { program, run: delta.run_id, thread: delta.thread_id };
}

/** Runs a command that has to fail without output, and returns what it says. */
export async function refusal(computer, args, { code = 1, ...options } = {}) {
  const ended = await computer.run(args, options);
  assert.deepEqual([ended.code, ended.stdout], [code, ""], `bobbin ${args.join(" ")}: ${ended.stderr}`);
  return ended.stderr;
}

/** Runs `bobbin` with a limit on the size of its files. It stands in for a small disk, which only root could mount. */
export function onSmallDisk(computer, bytes, args) {
  const command = ["-c", `trap '' XFSZ; exec prlimit --fsize=${bytes} "$@"`, "sh", BOBBIN, ...args];
  return new Promise((ended) =>
    execFile("sh", command, { env: computer.env }, (error, stdout, stderr) =>
      ended({ code: error?.code ?? 0, stdout, stderr }),
    ),
  );
}

/** Every call in a Chat Completions request is followed by its result, and no result stands alone. */
export function assertCallsAnswered({ messages }) {
  let open = [];
  for (const message of messages) {
    if (message.role === "tool") {
      assert.equal(message.tool_call_id, open.shift());
    } else {
      assert.deepEqual(open, []);
      open = (message.tool_calls ?? []).map(({ id }) => id);
    }
  }
  assert.deepEqual(open, []);
}

export const CTRL_C = "\x03";
export const CTRL_D = "\x04";

/** `bobbin` in a pseudo-terminal. `sees` waits for text after what it last saw. */
export function inTerminal(computer, command) {
  const env = { ...computer.env, TERM: "xterm", SHELL: "/bin/sh", BOBBIN };
  const child = computer.scope.spawn("script", ["-qefc", `exec "$BOBBIN" ${command}`, "/dev/null"], { env });
  let seen = 0;
  const terminal = {
    raw: "",
    type: (keys) => child.stdin.write(keys),
    ended: once(child, "close").then(([code]) => code),
    async sees(words) {
      const screen = () => stripVTControlCharacters(terminal.raw);
      await until(() => screen().includes(words, seen)).catch(() => assert.fail(`No "${words}" in: ${screen()}`));
      seen = screen().indexOf(words, seen) + words.length;
    },
  };
  child.stdout.setEncoding("utf8").on("data", (more) => (terminal.raw += more));
  return terminal;
}
