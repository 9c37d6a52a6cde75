import assert from "node:assert/strict";
import { test } from "node:test";
import { call, callArguments, callStart, finish, forever, gate, reasoning } from "../support/model-server.js";
import { refuse, say, stream, text } from "../support/model-server.js";
import { eventually, until } from "../support/wait.js";
import { Key, readyWindow, Window } from "../support/window.js";

const WITH_TOOL = { agent: ["--tool", "current_time"] };

/** Runs in the page: keeps the engine's events as they arrive. */
function recordEvents() {
  const { invoke, transformCallback } = window.__TAURI_INTERNALS__;
  window.heard = [];
  const handler = transformCallback(({ payload }) => window.heard.push(...payload.flatMap(({ event }) => event ?? [])));
  return invoke("plugin:event|listen", { event: "updates", target: { kind: "Any" }, handler });
}

test("reasoning is folded, a tool call shows from its first word, and every event reaches the window", async (t) => {
  const { model, window } = await readyWindow(t, WITH_TOOL);
  await window.script(recordEvents);
  const [thinking, writing] = [gate(), gate()];
  const args = callArguments(0, '{"timezone":"Asia/Tokyo"}');
  const first = [reasoning("A clock would help. "), thinking, callStart(0, "c1", "current_time"), writing, args];
  model.will(stream(...first, finish("tool_calls")), say("It is late in Tokyo."));
  await window.send("What time is it in Tokyo?");

  await window.sees("Thinking…");
  assert.ok(!(await window.shows("A clock would help")));
  await window.click("Thinking…");
  await window.sees("A clock would help");
  thinking.open();
  await window.sees("preparing…", ".tool");
  writing.open();
  await window.sees("It is late in Tokyo.");
  await window.click("Checked the time Asia/Tokyo");
  await window.sees("+09:00", ".tool");
  await window.sees("Thought for");
  assert.match((await window.texts(".byline")).join("|"), /^Helper\s+test-model\s+\d+:\d\d[^|]*$/);

  await until(() => window.script(() => window.heard.at(-1).status === "completed" && window.heard.at(-1).usage));
  const heard = await window.script(() => window.heard);
  const expected = `run_status run_status agent_updated message_started reasoning_delta tool_call_started message_output
    tool_call tool_output message_started text_delta message_output run_status`.split(/\s+/);
  assert.deepEqual(
    heard.map(({ type, seq }) => [seq, type]),
    expected.map((type, index) => [index + 1, type]),
  );
});

test("Stop ends the request and keeps the partial answer, and Continue goes on", async (t) => {
  const { computer, model, window } = await readyWindow(t);
  model.will(stream(text("The first half "), forever), say("and the second."));
  await window.send("Tell me");
  await window.sees("The first half");
  await window.click("Stop");
  await until(() => model.calls[0].closed);
  await window.sees("You stopped this answer.");

  await window.click("Continue");
  await window.sees("and the second.");
  assert.deepEqual(await window.texts(".markdown"), ["The first half", "and the second."]);
  assert.match(model.prompt()[1], /^assistant: The first half/);
  await until(async () => !(await window.shows("You stopped")) && !(await window.has("Stop")));
  const { runs } = await computer.newestThread();
  assert.deepEqual(
    runs.map((run) => [run.status, run.resumes]),
    [
      ["cancelled", null],
      ["completed", runs[0].id],
    ],
  );
});

test("a reload in mid-answer loses and doubles nothing", async (t) => {
  const { model, window } = await readyWindow(t);
  let [count, isReloading] = [0, true];
  const keepTalking = async (response) => {
    while (isReloading) {
      response.write(text(`word${count++} `));
      await new Promise((resolve) => setTimeout(resolve, 10));
    }
  };
  const ending = gate();
  model.will(stream(keepTalking, text("last word "), ending, finish()));
  await window.send("Count");
  for (let reloads = 0; reloads < 3; reloads++) {
    await window.sees(`word${count + 3} `);
    await window.reload();
  }
  await window.sees(`word${count + 3} `);
  isReloading = false;
  await window.sees("last word");

  const words = async () => (await window.texts(".markdown"))[0].split(/\s+/);
  const whole = [...Array.from({ length: count }, (_, index) => `word${index}`), "last", "word"];
  assert.deepEqual(await words(), whole);
  ending.open();
  await window.find("button", "Copy message");
  await until(async () => !(await window.has("Stop")));
  assert.deepEqual(await words(), whole);
  assert.equal(model.calls.length, 1);
});

test("after kill -9 in mid-answer, all that was shown is there, and Continue goes on", async (t) => {
  let { computer, model, window } = await readyWindow(t, WITH_TOOL);
  model.will(
    stream(call(0, "c1", "current_time"), finish("tool_calls")),
    stream(text("Saved before it was shown. "), callStart(0, "c2", "current_time"), forever),
    say("The rest."),
  );
  await window.send("Go");
  await window.sees("preparing…");
  await window.send("A follow-up");
  await window.sees("A follow-up", "[aria-label='Queued messages']");
  await window.type("Message", "Half a thought");
  await until(() => computer.sql("SELECT text FROM drafts") === "Half a thought");
  await window.kill();

  window = await Window.open(computer);
  for (const shown of [
    "Checked the time",
    "Saved before it was shown.",
    "not run",
    "Bobbin closed before",
    "Not sent",
  ]) {
    await window.sees(shown);
  }
  assert.equal(await window.value("Message"), "Half a thought");
  assert.equal((await computer.newestThread()).runs[0].status, "incomplete");
  await window.click("Continue");
  await window.sees("The rest.");
  assert.deepEqual(
    model.calls[2].body.messages.map(({ role }) => role),
    ["system", "user", "assistant", "tool", "assistant", "tool"],
  );
});

test("an error shows in place with the service's words, and Retry replaces the broken attempt", async (t) => {
  const { model, window } = await readyWindow(t);
  model.will(refuse(404, "The model `test-model` does not exist"), stream(text("Half an ans")), say("A whole answer."));
  await window.send("Keep me");
  await window.sees("does not exist", "article [role=alert]");
  await window.sees("Keep me", "article");
  await window.click("Retry");
  await window.sees("Half an ans");
  await window.click("Retry");
  await window.sees("A whole answer.");

  assert.deepEqual(model.prompt(), ["user: Keep me"]);
  assert.deepEqual(await window.texts(".markdown"), ["A whole answer."]);
  assert.deepEqual(await window.texts("[role=alert]"), []);
  await window.click("An attempt that broke off");
  await window.sees("Half an ans");
});

test("a retry counts down, also after a reload, and Stop ends it", async (t) => {
  const { model, window } = await readyWindow(t, { provider: ["--retries", "2"] });
  model.will(refuse(429, "Slow down", { "retry-after": "55" }));
  await window.send("Hurry");
  await window.sees("(1 of 2)", "[role=timer]");
  await window.reload();
  await window.sees("Slow down");
  const seconds = async () => Number(/in (\d+) s/.exec(await window.texts("[role=timer]"))[1]);
  const first = await seconds();
  await until(async () => (await seconds()) < first);
  await window.type("Message", Key.ESCAPE);
  await window.sees("You stopped this answer.");
  assert.equal(model.calls.length, 1);
});

test("threads run side by side, marked as running and then as unread", async (t) => {
  const { model, window } = await readyWindow(t);
  const slow = gate();
  model.will(stream(text("Slow so far. "), slow, text("Slow done."), finish()), say("Quick done."));
  await window.send("Slow one");
  await window.sees("Slow so far.");
  await window.chord(Key.CONTROL, "n");
  await window.sees("Write a message to start");
  await window.send("Quick one");
  await window.sees("Quick done.");

  const marks = () =>
    window.script(() =>
      [...document.querySelectorAll("[data-thread]")].map((row) => [
        row.title,
        row.querySelector("[role=img]")?.ariaLabel ?? "",
      ]),
    );
  await eventually(async () =>
    assert.deepEqual(await marks(), [
      ["Quick one", ""],
      ["Slow one", "Running"],
    ]),
  );
  slow.open();
  await eventually(async () => assert.deepEqual((await marks())[1], ["Slow one", "Unread"]));
  await window.click("Slow one");
  await window.sees("Slow so far. Slow done.");
  await window.click("Quick one");
  await eventually(async () =>
    assert.deepEqual(await marks(), [
      ["Quick one", ""],
      ["Slow one", ""],
    ]),
  );
});

test("a tool that has to ask waits for the user, across a restart", async (t) => {
  let { computer, model, window } = await readyWindow(t, { agent: ["--tool", "current_time=ask"] });
  model.will(
    stream(call(0, "a", "current_time"), call(1, "b", "current_time"), finish("tool_calls")),
    say("Understood."),
  );
  await window.send("Time?");
  await window.find("svg", "Waiting for you");
  await window.kill();

  window = await Window.open(computer);
  await window.sees("Helper wants to check the time");
  await window.click("Decline…");
  await window.type("Reason", "Once is enough", Key.ENTER);
  await window.sees("declined", ".tool");
  await window.click("Allow");
  await window.sees("Understood.");
  assert.match(model.prompt().slice(-2).join("\n"), /^tool: \d{4}-.*\ntool: .*declined.*Once is enough$/);
});

test("the window shows a terminal's run as it goes, and can stop it", async (t) => {
  const { computer, model, window } = await readyWindow(t);
  const more = gate();
  model.will(stream(text("From afar. "), more, text("And more. "), forever));
  const asking = computer.start(["ask", "From the terminal"]);
  await window.click("From the terminal");
  await window.sees("From afar.");
  more.open();
  await window.sees("From afar. And more.");
  await window.click("Stop");
  assert.equal((await asking.ended).code, 4);
  await window.sees("You stopped this answer.");
});
