// Real services' recorded answers, from `$BOBBIN_CORPUS/streams/<protocol>/<case>/`.

import assert from "node:assert/strict";
import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { fresh } from "../support/computer.js";
import { ask, ofType, textOf } from "../support/terminal.js";

const CORPUS = process.env.BOBBIN_CORPUS;
const skip = !CORPUS && "BOBBIN_CORPUS is not set";

/** The exit status, the status and its reason, for an agent that may make one call. */
const ENDINGS = {
  stop: [0, "completed", null],
  tool_calls: [4, "incomplete", "max_turns"],
  length: [4, "incomplete", "max_tokens"],
  content_filter: [4, "incomplete", "content_filter"],
  error: [1, "failed", null],
};

async function replay(computer, model, folder) {
  const expected = JSON.parse(readFileSync(join(folder, "expected.json")));
  const [file, type] =
    expected.status === 200 ? ["response.sse", "text/event-stream"] : ["response.json", "application/json"];
  model.otherwise = (response) =>
    response.writeHead(expected.status, { "content-type": type }).end(readFileSync(join(folder, file)));
  const callsBefore = model.calls.length;
  const { code, events, last } = await ask(computer, "Hello");

  assert.deepEqual([code, last.status, last.incomplete_reason], ENDINGS[expected.finish]);
  assert.equal(model.calls.length, callsBefore + 1);
  assert.equal(textOf(events), expected.text);
  assert.equal(textOf(events, "message_output"), expected.text);
  assert.equal(textOf(events, "reasoning_delta"), expected.reasoning);
  assert.deepEqual(
    ofType(events, "tool_call").map((call) => [call.name, call.arguments, call.raw_arguments]),
    expected.tool_calls.map((call) => [call.name, call.arguments, call.raw_arguments ?? null]),
  );
  assert.deepEqual(last.usage, expected.usage);
  if (expected.error) assert.ok(last.error.message.includes(expected.error), last.error.message);
}

for (const protocol of ["chat", "responses", "anthropic", "gemini"]) {
  test(`every ${protocol} recording gives its expected result`, { skip }, async (t) => {
    const { computer, model } = await fresh(t);
    await computer.bobbin("provider", "add", "P", "--protocol", protocol, "--url", model.url, "--retries", "0");
    await computer.bobbin("agent", "add", "A", "--provider", "P", "--model", "test-model", "--max-turns", "1");
    const folder = join(CORPUS, "streams", protocol);
    const names = readdirSync(folder);
    assert.ok(names.length > 0);
    for (const name of names) await t.test(name, () => replay(computer, model, join(folder, name)));
  });
}
