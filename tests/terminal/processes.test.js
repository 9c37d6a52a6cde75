import assert from "node:assert/strict";
import { once } from "node:events";
import { join } from "node:path";
import { test } from "node:test";
import { fresh, ready } from "../support/computer.js";
import { finish, gate, say, stream, text } from "../support/model-server.js";
import { ask, halfway, said, textOf } from "../support/terminal.js";
import { until } from "../support/wait.js";

const NAMES = ["a", "b", "c", "d", "e", "f", "g", "h"];

async function queued(computer, thread, message) {
  const program = computer.start(["ask", "--thread", thread, message]);
  await until(() => program.stderr.includes("Queued"));
  return program;
}

/** Another program with the database's write lock. It returns the function that lets go. */
async function holdWriteLock(computer) {
  const sqlite = computer.scope.spawn("sqlite3", ["-cmd", ".timeout 30000", join(computer.home, "bobbin.db")]);
  sqlite.stdin.write("BEGIN IMMEDIATE; SELECT 'locked';\n");
  await once(sqlite.stdout, "data");
  return () => sqlite.stdin.end("COMMIT;");
}

test("several processes can start on a fresh home at once", async (t) => {
  const { computer, model } = await fresh(t);
  await Promise.all(NAMES.map((name) => computer.bobbin("provider", "add", name, "--url", model.url)));
  assert.deepEqual((await computer.json("provider", "list")).map(({ name }) => name).sort(), NAMES);
});

test("threads run side by side, each with its own answer", async (t) => {
  const { computer, model } = await ready(t);
  const allAsked = gate();
  model.otherwise = (response, { body }) => {
    if (model.calls.length === NAMES.length) allAsked.open();
    return stream(allAsked, ...Array(50).fill(text(body.messages.at(-1).content)), finish())(response);
  };
  const runs = await Promise.all(NAMES.map((name) => ask(computer, name)));
  for (const [index, { code, thread }] of runs.entries()) {
    const { messages } = await computer.json("thread", "show", thread);
    assert.deepEqual([code, messages[1].text], [0, NAMES[index].repeat(50)]);
  }
});

test("another process sees a live run as it is, and its messages wait their turn in order", async (t) => {
  const { computer, model } = await ready(t);
  const rest = gate();
  const { program, thread } = await halfway(computer, model, { rest: [rest, text(" done."), finish()] });
  const live = await computer.newestThread();
  assert.deepEqual([live.runs[0].status, live.messages[1].text], ["in_progress", "Half"]);

  model.will(say("Two."), say("Three."));
  const waiting = [await queued(computer, thread, "B"), await queued(computer, thread, "C")];
  assert.equal(model.calls.length, 1);
  rest.open();
  const ended = await Promise.all([program, ...waiting].map(({ ended }) => ended));
  assert.deepEqual(
    ended.map(({ code }) => code),
    [0, 0, 0],
  );
  assert.deepEqual(said(await computer.newestThread()).slice(1), [
    ...["assistant: Half done.", "user: B", "assistant: Two.", "user: C", "assistant: Three."],
  ]);
});

test("a queue moves on when the run and a message ahead of it lose their processes", async (t) => {
  const { computer, model } = await ready(t);
  const { program, thread } = await halfway(computer, model);
  model.will(say("Mine."));
  const [killed, interrupted] = [await queued(computer, thread, "B"), await queued(computer, thread, "C")];
  const last = await queued(computer, thread, "D");
  interrupted.child.kill("SIGINT");
  assert.equal((await interrupted.ended).code, 4);
  killed.child.kill("SIGKILL");
  await killed.ended;
  program.child.kill("SIGKILL");
  assert.equal((await last.ended).stdout, "Mine.\n");
  assert.deepEqual(model.prompt(), ["user: Question", "assistant: Half", "user: D"]);
});

test("a busy writer delays what is shown, fails nothing, and lets others read", async (t) => {
  const { computer, model } = await ready(t);
  const rest = gate();
  const { program } = await halfway(computer, model, { rest: [rest, text(" done."), finish()] });
  const release = await holdWriteLock(computer);
  rest.open();
  await until(() => model.calls[0].closed);
  assert.deepEqual([(await computer.newestThread()).messages[1].text, textOf(program.events)], ["Half", "Half"]);
  release();
  const { code, events } = await program.ended;
  assert.deepEqual([code, textOf(events)], [0, "Half done."]);
});

test("Ctrl-C again gives up on a stop that a busy writer holds up", async (t) => {
  const { computer, model } = await ready(t);
  const { program } = await halfway(computer, model);
  await holdWriteLock(computer);
  await until(() => (program.child.kill("SIGINT"), program.child.exitCode !== null));
  assert.equal((await program.ended).code, 4);
});
