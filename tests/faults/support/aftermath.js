// What has to be true after any fault.

import assert from "node:assert/strict";
import { readdirSync, readFileSync, readlinkSync } from "node:fs";
import { say } from "../../support/model-server.js";
import { assertCallsAnswered, ofType, textOf } from "../../support/terminal.js";
import { eventually } from "../../support/wait.js";

export const callsIn = (thread) =>
  thread.messages.flatMap(({ parts }) => parts).filter(({ type }) => type === "tool_call");

/** `thread` is what `thread show --json` gives. */
export function assertShownIsSaved(events, thread) {
  const holds = (saved, shown) => assert.ok(saved?.startsWith(shown), `Shown: ${shown}\nSaved: ${saved}`);
  const messageOf = (id) => thread.messages.find((message) => message.id === id);
  const callOf = (id) => callsIn(thread).find((call) => call.id === id);

  // That saving has failed is the one thing that cannot be saved.
  for (const { run_id, status } of ofType(events, "run_status").filter(({ error }) => error?.code !== "storage")) {
    const history = thread.runs.find(({ id }) => id === run_id)?.history.map(({ status }) => status);
    assert.ok(history?.includes(status), `Shown: ${status}\nSaved: ${history}`);
  }
  for (const { message_id } of ofType(events, "message_started")) {
    const own = events.filter((event) => event.message_id === message_id);
    const parts = messageOf(message_id)?.parts ?? [];
    holds(textOf(parts, "text"), textOf(own));
    holds(textOf(parts, "reasoning"), textOf(own, "reasoning_delta"));
  }
  for (const { message_id, status, text } of ofType(events, "message_output")) {
    assert.deepEqual([messageOf(message_id)?.status, messageOf(message_id)?.text], [status, text]);
  }
  for (const { call_id, name } of ofType(events, "tool_call_started")) assert.equal(callOf(call_id)?.name, name);
  for (const call of ofType(events, "tool_call")) {
    const { arguments: saved, state } = callOf(call.call_id);
    assert.deepEqual(JSON.parse(saved), call.arguments);
    const own = events.filter(({ call_id }) => call_id === call.call_id);
    const [result] = ofType(own, "tool_output");
    const progress = textOf(own, "tool_output_delta").trim();
    if (result) assert.equal(state.output, result.output);
    else if (progress) assert.ok(state.output?.includes(progress), `Shown: ${progress}\nSaved: ${state.output}`);
  }
}

export function assertNothingIsStuck(computer) {
  const stuck = `SELECT id, status FROM runs WHERE live UNION ALL
    SELECT id, status FROM messages WHERE status = 'in_progress' UNION ALL
    SELECT id, status FROM steps WHERE status = 'in_progress'`;
  assert.equal(computer.sql(stuck), "");
}

/** The thread, or else a new one, takes another message, and what the model is sent is a valid conversation. */
export async function assertGoesOn(computer, model, thread) {
  model.will(say("Still here."));
  assert.equal(await computer.bobbin("ask", ...(thread ? ["--thread", thread] : []), "And now?"), "Still here.\n");
  assertCallsAnswered(model.calls.at(-1).body);
}

/** An orphan has lost its parent, but still has the computer's folder as its place, or in its arguments or variables. */
export function processesOn(computer) {
  const describe = (pid) => {
    try {
      const [line, variables] = ["cmdline", "environ"].map((file) => readFileSync(`/proc/${pid}/${file}`, "utf8"));
      const isOn = (line + variables + readlinkSync(`/proc/${pid}/cwd`)).includes(computer.folder);
      return isOn ? [{ pid: Number(pid), line: line.replaceAll("\0", " ") }] : [];
    } catch {
      // It has ended, or is another user's.
      return [];
    }
  };
  return readdirSync("/proc").filter(Number).flatMap(describe);
}

export function assertNoProcessLivesOn(computer, spared = []) {
  const left = () => processesOn(computer).filter(({ pid }) => !spared.includes(pid));
  return eventually(() => assert.deepEqual(left(), []));
}
