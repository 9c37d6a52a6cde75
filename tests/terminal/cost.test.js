import assert from "node:assert/strict";
import { test } from "node:test";
import { ready } from "../support/computer.js";
import { finish, stream, text } from "../support/model-server.js";
import { ask, ofType } from "../support/terminal.js";

/** Each answer of `test-model` costs $2 + $1; the price of `other-model` is unknown. */
async function priced(t) {
  const { computer, model } = await ready(t);
  model.models[0].pricing = { prompt: "0.002", completion: "0.01" };
  model.otherwise = stream(text("Yes."), finish("stop", { prompt_tokens: 1000, completion_tokens: 100 }));
  await computer.bobbin("provider", "models", "local");
  return { computer, model };
}

test("cost adds up by run and by thread, and an unknown price is not zero", async (t) => {
  const { computer } = await priced(t);
  const { last, thread } = await ask(computer, "Hi");
  assert.equal(last.cost, 3);
  const unknown = await ask(computer, "--thread", thread, "--provider", "local", "--model", "other-model", "Hi");
  assert.equal(unknown.last.cost, null);
  assert.match(await computer.bobbin("run", "show", unknown.run), /1000 tokens in, 100 out, cost unknown/);
  assert.match(await computer.bobbin("thread", "show", thread), /2000 tokens in, 200 out, at least \$3\.0000/);
});

test("an answer without token counts has no usage and no cost", async (t) => {
  const { computer, model } = await priced(t);
  model.will(stream(text("Yes."), finish("stop", null)));
  const { last } = await ask(computer, "Hi");
  assert.deepEqual([last.status, last.usage, last.cost], ["completed", null, null]);
});

test("passing the monthly amount warns and stops nothing, also after a thread is erased", async (t) => {
  const { computer } = await priced(t);
  await computer.bobbin("settings", "--monthly-budget", "5");
  const { events, thread } = await ask(computer, "Hi");
  assert.deepEqual(ofType(events, "budget_warning"), []);
  await computer.bobbin("thread", "delete", thread, "--forever", "--yes");
  const { code, stdout, stderr } = await computer.run(["ask", "Hi"]);
  assert.deepEqual([code, stdout], [0, "Yes.\n"]);
  assert.match(stderr, /cost \$6\.00, which is past your monthly amount of \$5\.00/);
});
