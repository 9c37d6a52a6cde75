import assert from "node:assert/strict";
import { test } from "node:test";
import { fresh } from "../support/computer.js";
import { call, delta, event, finish, say, stream } from "../support/model-server.js";
import { ask, ofType, textOf } from "../support/terminal.js";

const SIGNATURE = "c2lnbmVkLXRob3VnaHQ=";
const typed = (...payloads) => stream(...payloads.map((payload) => `event: ${payload.type}\n${event(payload)}`));

const anthropic = (stop_reason, ...blocks) =>
  typed(
    { type: "message_start", message: { usage: { input_tokens: 11, output_tokens: 1 } } },
    ...blocks.flatMap(([content_block, ...deltas], index) => [
      { type: "content_block_start", index, content_block },
      ...deltas.map((delta) => ({ type: "content_block_delta", index, delta })),
      { type: "content_block_stop", index },
    ]),
    { type: "message_delta", delta: { stop_reason }, usage: { output_tokens: 7 } },
    { type: "message_stop" },
  );

const responses = (...output) =>
  typed(
    ...output.flatMap((item, output_index) => [
      { type: "response.output_item.added", output_index, item: { ...item, summary: [], content: [], arguments: "" } },
      { type: "response.output_item.done", output_index, item },
    ]),
    { type: "response.completed", response: { output, usage: { input_tokens: 11, output_tokens: 7 } } },
  );

const gemini = (parts, more) =>
  stream(
    event({
      candidates: [{ content: { role: "model", parts }, finishReason: "STOP", ...more }],
      usageMetadata: { promptTokenCount: 11, candidatesTokenCount: 7 },
    }),
  );

/** For each protocol: a signed thought with a call, an answer, and the header that takes the key. */
const SERVICES = {
  chat: {
    header: "authorization",
    calls: stream(
      delta({ reasoning_details: [{ type: "reasoning.text", index: 0, text: "Hm.", signature: SIGNATURE }] }),
      call(0, "call_1", "current_time"),
      finish("tool_calls"),
    ),
    answers: say("Noon."),
  },
  responses: {
    header: "authorization",
    calls: responses(
      { type: "reasoning", id: "rs_1", summary: [{ type: "summary_text", text: "Hm." }], encrypted_content: SIGNATURE },
      { type: "function_call", id: "fc_1", call_id: "call_1", name: "current_time", arguments: "{}" },
    ),
    answers: responses({ type: "message", id: "msg_1", content: [{ type: "output_text", text: "Noon." }] }),
  },
  anthropic: {
    header: "x-api-key",
    calls: anthropic(
      "tool_use",
      [
        { type: "thinking", thinking: "" },
        { type: "thinking_delta", thinking: "Hm." },
        { type: "signature_delta", signature: SIGNATURE },
      ],
      [{ type: "tool_use", id: "toolu_1", name: "current_time", input: {} }],
    ),
    answers: anthropic("end_turn", [
      { type: "text", text: "" },
      { type: "text_delta", text: "Noon." },
    ]),
  },
  gemini: {
    header: "x-goog-api-key",
    calls: gemini([
      { text: "Hm.", thought: true },
      { functionCall: { name: "current_time", args: {} }, thoughtSignature: SIGNATURE },
    ]),
    answers: gemini([{ text: "Noon." }]),
  },
};

/** A provider and an agent for each protocol, both named after it. */
async function speaking(t, protocols) {
  const { computer, model } = await fresh(t);
  computer.env.KEY = "sk-test";
  for (const name of protocols) {
    await computer.bobbin("provider", "add", name, "--protocol", name, "--url", model.url, "--key-env", "KEY");
    await computer.bobbin("agent", "add", name, "--provider", name, "--model", "test-model", "--tool", "current_time");
  }
  return { computer, model };
}

for (const [protocol, { header, calls, answers }] of Object.entries(SERVICES)) {
  test(`over ${protocol}, a tool's result goes back with the signature, also after an approval`, async (t) => {
    const { computer, model } = await speaking(t, [protocol]);
    await computer.bobbin("agent", "edit", protocol, "--tool", "current_time=ask");
    model.will(calls, answers);
    const asked = await ask(computer, "Time?");
    const { code, events } = await computer.run(["run", "approve", asked.run, "--json"]);
    assert.deepEqual([code, textOf(asked.events, "reasoning_delta"), textOf(events)], [0, "Hm.", "Noon."]);
    assert.deepEqual(events.at(-1).usage, { input: 22, output: 14 });
    const { bytes, headers } = model.calls[1];
    assert.ok(bytes.includes(SIGNATURE) && bytes.includes(ofType(events, "tool_output")[0].output), String(bytes));
    assert.match(headers[header], /sk-test$/);
  });
}

test("a thread changes protocol with all its calls and results, and without foreign signatures", async (t) => {
  const { computer, model } = await speaking(t, Object.keys(SERVICES));
  const outputs = [];
  let inThread = [];
  for (const [protocol, { calls, answers }] of Object.entries(SERVICES)) {
    model.will(calls, answers);
    const { code, events, thread } = await ask(computer, ...inThread, "--agent", protocol, "Time?");
    const opening = String(model.calls.at(-2).bytes);
    assert.deepEqual([code, opening.includes(SIGNATURE)], [0, false], protocol);
    assert.deepEqual(opening.match(/\d{4}-\d\d-\d\dT[^"]*/g) ?? [], outputs, protocol);
    outputs.push(ofType(events, "tool_output")[0].output);
    inThread = ["--thread", thread];
  }
});

test("images and citations reach the events and the export", async (t) => {
  const { computer, model } = await speaking(t, ["gemini"]);
  const data = Buffer.from("\x89PNG pixels", "latin1").toString("base64");
  const groundingMetadata = { groundingChunks: [{ web: { uri: "https://example.com/cats", title: "Cats" } }] };
  model.otherwise = gemini([{ text: "A " }, { inlineData: { mimeType: "image/png", data } }, { text: "cat." }], {
    groundingMetadata,
  });
  const { events, thread } = await ask(computer, "Draw");
  assert.equal(ofType(events, "image")[0].media_type, "image/png");
  assert.equal(ofType(events, "citation")[0].url, "https://example.com/cats");
  const markdown = await computer.bobbin("thread", "export", thread, "--out", "-");
  assert.ok(markdown.includes(`data:image/png;base64,${data}`));
  assert.ok(markdown.includes("[Cats](<https://example.com/cats>)"));

  const { stdout, stderr } = await computer.run(["ask", "Draw"]);
  assert.equal(stdout, "A cat.\n");
  assert.match(stderr, /image was saved[^]*source: Cats https:\/\/example.com\/cats/);
});
