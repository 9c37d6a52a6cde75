import assert from "node:assert/strict";
import { test } from "node:test";
import { ready } from "../support/computer.js";
import { call, event, refuse, say, stream, text } from "../support/model-server.js";
import { freePort } from "../support/scope.js";
import { ask, asksTime, follow, ofType, refusal, said, statuses } from "../support/terminal.js";
import { until } from "../support/wait.js";

const page = (response) => response.writeHead(200, { "content-type": "text/html" }).end("<html>Sign in</html>");
const hangUp = (response) => response.destroy();
const retries = (count) => ({ provider: ["--retries", String(count)], agent: ["--tool", "current_time"] });

for (const [what, reply, code, advice] of [
  ["a missing key", refuse(401, "No key."), "unauthorized", /needs an API key\. Give.*No key\./],
  ["a wrong model", refuse(404, "The model test-model does not exist"), "unknown_model", /Check its name.*not exist/],
  ["a wrong URL", refuse(404, "Not found"), "wrong_url", /Check the URL/],
  ["a web page for an answer", page, "wrong_url", /Check the URL/],
  ["an empty account", refuse(429, { code: "insufficient_quota", message: "Pay." }), "quota_exhausted", /Add to it/],
]) {
  test(`${what} fails at once with advice, keeps the message, and can be tried again`, async (t) => {
    const { computer, model } = await ready(t, retries(3));
    model.will(reply, say("Yes."));
    const failed = await ask(computer, "Hi");
    assert.deepEqual(statuses(failed.events), ["queued", "in_progress", "failed"]);
    assert.deepEqual([failed.code, failed.last.error.code, model.calls.length], [1, code, 1]);
    assert.match(failed.last.error.message, advice);
    assert.equal(await computer.bobbin("run", "resume", failed.run), "Yes.\n");
    assert.deepEqual(model.prompt(), ["user: Hi"]);
  });
}

test("a dead server is named, and the message is kept", async (t) => {
  const { computer } = await ready(t);
  await computer.bobbin("provider", "edit", "local", "--url", `http://127.0.0.1:${await freePort()}/v1`);
  assert.match(await refusal(computer, ["ask", "Hi"]), /cannot reach local.*Start the server[^]*run resume/);
  assert.deepEqual(said(await computer.newestThread()), ["user: Hi"]);
});

for (const [what, ending] of [
  ["ends without its signal", ""],
  ["is dropped", hangUp],
  ["turns to garbage", "data: {oops\n\n"],
  ["reports an error", event({ error: { message: "Out of memory." } })],
]) {
  test(`a stream that ${what} is a failure, and resume replaces its partial answer`, async (t) => {
    const { computer, model } = await ready(t);
    model.will(stream(text("Half"), ending), say("Whole."));
    const { code, last, run } = await ask(computer, "Hi");
    assert.deepEqual([code, last.status], [1, "failed"]);
    assert.match(last.error.message, /Try again/);
    assert.deepEqual(said(await computer.newestThread()), ["user: Hi", "assistant: Half"]);
    await follow(computer, "run", "resume", run);
    assert.deepEqual(said(await computer.newestThread()), ["user: Hi", "assistant: Whole."]);
  });
}

test("retries send the same request after growing delays, as often as the provider allows", async (t) => {
  const { computer, model } = await ready(t, retries(2));
  const failedAt = [];
  model.otherwise = (response) => (failedAt.push(Date.now()), refuse(503, "Overloaded.")(response));
  const { code, events, last } = await ask(computer, "Hi");
  assert.deepEqual([code, last.error.code, model.calls.length], [1, "server_error", 3]);
  assert.deepEqual(model.calls[2].bytes, model.calls[0].bytes);
  for (const [index, { attempt, at }] of ofType(events, "retrying").entries()) {
    assert.equal(attempt, index + 1);
    assert.ok(at >= failedAt[index] + 500 * 2 ** index && failedAt[index + 1] >= at - 1);
  }
});

test("the countdown is the server's own delay, and Ctrl-C ends it", async (t) => {
  const { computer, model } = await ready(t, retries(3));
  model.will(refuse(429, "Slow down.", { "retry-after": "200" }));
  const before = Date.now();
  const program = computer.start(["ask", "--json", "Hi"]);
  const { at, error } = await until(() => ofType(program.events, "retrying")[0]);
  assert.ok(at >= before + 200_000 && at <= Date.now() + 200_000);
  assert.equal(error.code, "rate_limit_exceeded");
  program.child.kill("SIGINT");
  assert.deepEqual([(await program.ended).code, model.calls.length], [4, 1]);
});

test("a delay of an hour is reported instead of waited for", async (t) => {
  const { computer, model } = await ready(t, retries(3));
  model.will(refuse(429, "Slow down.", { "retry-after": "3600" }));
  assert.equal((await ask(computer, "Hi")).last.error.code, "rate_limit_exceeded");
});

test("a retry after partial output doubles neither text nor a tool's effect", async (t) => {
  const { computer, model } = await ready(t, retries(1));
  model.will(asksTime("a"), stream(text("Half"), call(0, "b", "current_time")), say("Whole."), say("More."));
  const { code, events, thread } = await ask(computer, "Hi");
  assert.equal(code, 0);
  assert.deepEqual(
    ofType(events, "message_output").map(({ status, text }) => `${status}: ${text}`),
    ["completed: ", "abandoned: Half", "completed: Whole."],
  );
  const ran = ofType(events, "tool_output").filter(({ is_error }) => !is_error);
  assert.deepEqual([ran.length, ran[0].call_id], [1, "a"]);
  assert.deepEqual(model.calls[2].bytes, model.calls[1].bytes);
  await ask(computer, "--thread", thread, "And?");
  assert.doesNotMatch(model.calls[3].bytes + (await computer.bobbin("thread", "show", thread)), /Half/);
});

test("plain text in a pipe is retried until some of it is out, and then fails instead", async (t) => {
  const { computer, model } = await ready(t, retries(3));
  model.will(hangUp, stream(text("Half")));
  const { code, stdout, stderr } = await computer.run(["ask", "Hi"]);
  assert.deepEqual([code, stdout, model.calls.length], [1, "Half\n", 2]);
  assert.match(stderr, /Retry 1 of 3/);
});

test("a refused parameter is left out from then on, until the provider is saved again", async (t) => {
  const { computer, model } = await ready(t, { agent: ["--temperature", "0.5"] });
  const unsupported = refuse(400, "Unsupported parameter: 'temperature' is not supported with this model.");
  model.otherwise = (response, { body }) => ("temperature" in body ? unsupported : say("Yes."))(response);
  await computer.bobbin("ask", "Hi");
  await computer.bobbin("ask", "Hi");
  await computer.bobbin("provider", "edit", "local");
  await computer.bobbin("ask", "Hi");
  assert.deepEqual(
    model.calls.map(({ body }) => "temperature" in body),
    [true, false, false, true, false],
  );
});
