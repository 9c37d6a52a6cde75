import assert from "node:assert/strict";
import { createHash } from "node:crypto";
import { test } from "node:test";
import { setImmediate as breathe } from "node:timers/promises";
import { ready } from "../support/computer.js";
import { call, finish, forever, say, stream, text } from "../support/model-server.js";
import { ask, assertCallsAnswered, follow, halfway, ofType, refusal, said } from "../support/terminal.js";
import { onSmallDisk, textOf } from "../support/terminal.js";

test("after kill -9 the answer is there, the run is incomplete, and resume goes on from it", async (t) => {
  const { computer, model } = await ready(t);
  const { program, run } = await halfway(computer, model);
  program.child.kill("SIGKILL");
  await program.ended;
  const { status, incomplete_reason } = await computer.json("run", "show", run);
  assert.deepEqual([status, incomplete_reason], ["incomplete", "interrupted"]);

  model.will(say(" and half."));
  assert.equal((await follow(computer, "run", "resume", run)).code, 0);
  assert.match(model.prompt().join("\n"), /^user: Question\nassistant: Half\nuser: .*Continue exactly/);
  assert.deepEqual(said(await computer.newestThread()), ["user: Question", "assistant: Half", "assistant:  and half."]);
  assert.match(await refusal(computer, ["run", "resume", run]), /has gone on since/);
});

test("a kill at any instant loses nothing that was printed, and the thread goes on", async (t) => {
  const { computer, model } = await ready(t, { agent: ["--tool", "current_time", "--max-turns", "1000"] });
  for (let seed = 0; seed < 16; seed++) {
    const [lines, pauses] = createHash("sha256").update(`kill ${seed}`).digest();
    const words = [text("One "), () => breathe(), text("two "), () => breathe(), text("three ")];
    model.otherwise = (response) =>
      stream(...words, call(0, `call${model.calls.length}`, "current_time"), finish("tool_calls"))(response);
    const program = computer.start(["ask", "--json", `Seed ${seed}`]);
    await new Promise((reached) =>
      program.child.stdout.on("data", () => program.events.length > lines % 40 && reached()),
    );
    for (let pause = 0; pause < pauses * 4; pause++) await breathe();
    program.child.kill("SIGKILL");
    const { events } = await program.ended;

    const { messages, runs } = await computer.json("thread", "show", events[0].thread_id);
    assert.equal(runs[0].status, "incomplete", `seed ${seed}`);
    const answers = messages.slice(1);
    const saved = answers.map((message) => message.text).join("");
    assert.ok(saved.startsWith(textOf(events)), `seed ${seed}`);
    const calls = answers.flatMap((message) => message.parts).filter((part) => part.type === "tool_call");
    for (const { call_id, output } of ofType(events, "tool_output")) {
      assert.equal(calls.find(({ id }) => id === call_id).state.output, output, `seed ${seed}`);
    }
    model.otherwise = say("Done.");
    assert.equal(await computer.bobbin("run", "resume", runs[0].id), "Done.\n");
    assertCallsAnswered(model.calls.at(-1).body);
  }
  assert.equal(computer.sql("PRAGMA integrity_check"), "ok");
});

test("20,000 deltas without a pause arrive whole, in batches", async (t) => {
  const { computer, model } = await ready(t);
  const words = Array.from({ length: 20_000 }, (_, index) => `${index} `);
  model.will(stream(words.map(text).join(""), finish()));
  const { code, events } = await ask(computer, "Count");
  assert.deepEqual([code, textOf(events)], [0, words.join("")]);
  assert.ok(events.length < words.length / 4, `${events.length} events`);
  assert.equal((await computer.newestThread()).messages[1].text, words.join(""));
});

test("when writes start to fail, only what was saved is shown, and the thread recovers with room", async (t) => {
  const { computer, model } = await ready(t);
  model.will(say("Old answer."), stream(...Array(400).fill(text("x".repeat(10_000))), forever), say("Again."));
  const { thread } = await ask(computer, "Old question");
  const { code, stdout } = await onSmallDisk(computer, 600_000, ["ask", "--json", "--thread", thread, "More"]);
  const events = stdout.trim().split("\n").map(JSON.parse);
  assert.deepEqual([code, events.at(-1).status, events.at(-1).error.code], [1, "failed", "storage"]);
  assert.match(events.at(-1).error.message, /space/);

  const { messages } = await computer.json("thread", "show", thread);
  assert.deepEqual(
    messages.map((message) => message.text),
    ["Old question", "Old answer.", "More", textOf(events)],
  );
  assert.equal(await computer.bobbin("run", "resume", events[0].run_id), "Again.\n");
});
