import assert from "node:assert/strict";
import { test } from "node:test";
import { setTimeout as sleep } from "node:timers/promises";
import { ready } from "../support/computer.js";
import { finish, reasoning, say, stream, text } from "../support/model-server.js";
import { ask, assertCallsAnswered, follow, ofType, statuses } from "../support/terminal.js";
import { assertGoesOn, assertNoProcessLivesOn, assertNothingIsStuck, assertShownIsSaved } from "./support/aftermath.js";
import { assertSound } from "./support/integrity.js";
import { killRepeatedly } from "./support/killing.js";
import { Ledger } from "./support/ledger.js";
import { times } from "./support/plan.js";

const slowly = (count, make) => times(count, (n) => [make(`${n} ü北🙂 `), () => sleep(2)]).flat();

/** Checks the newest thread against the events, gets it going again as a user would, and says how it was found. */
async function recover({ computer, model, ledger }, events, random) {
  await assertNoProcessLivesOn(computer);
  // Bobbin opens the database first, so that it is Bobbin that meets what the kill left.
  const thread = await computer.newestThread();
  assertSound(computer);
  assertShownIsSaved(events, thread);
  ledger?.assertAgrees(events, thread);

  const { id, status } = thread.runs.at(-1);
  assert.match(status, /^(completed|incomplete|requires_action)$/);
  let rest = [];
  if (status === "requires_action" || (status === "incomplete" && random() < 0.5)) {
    model.will(say("The rest."));
    const taken = await follow(computer, "run", status === "incomplete" ? "resume" : "approve", id);
    assert.equal(taken.code, 0);
    assertCallsAnswered(model.calls.at(-1).body);
    rest = taken.events;
  }
  assertNothingIsStuck(computer);
  await assertGoesOn(computer, model, thread.id);
  ledger?.assertAgrees(rest, await computer.json("thread", "show", thread.id));
  model.calls.length = 0;
  return { thread: thread.id, outcome: events.length > 0 ? status : "nothing shown yet" };
}

async function withLedger(t, approval) {
  const { computer, model } = await ready(t);
  const ledger = await Ledger.open(computer, approval);
  model.otherwise = (response, { body }) => {
    const hasResults = body.messages.at(-1).role === "tool";
    const steps = hasResults
      ? [...slowly(10, text), finish()]
      : [text("On it."), ...ledger.calls(), finish("tool_calls")];
    return stream(...steps)(response);
  };
  return { computer, model, ledger, place: ["--folder", ledger.folder.path] };
}

test("kill -9 during streaming", async (t) => {
  const { computer, model } = await ready(t);
  model.otherwise = stream(...slowly(25, reasoning), ...slowly(75, text), finish());
  let last;
  await killRepeatedly(t, "streaming", async ({ doomed, random, number }) => {
    const place = last && random() < 0.5 ? ["--thread", last.thread] : [];
    const { events } = await doomed(computer, "ask", "--json", ...place, `Round ${number}`);
    last = await recover({ computer, model }, events, random);
    return last.outcome;
  });
});

test("kill -9 during a command, a tool of the user's and an MCP call", async (t) => {
  const shop = await withLedger(t, "allow");
  await killRepeatedly(t, "tools", async ({ doomed, random, number }) => {
    const { events } = await doomed(shop.computer, "ask", "--json", ...shop.place, `Round ${number}`);
    const { outcome } = await recover(shop, events, random);
    const isAtWork = ofType(events, "tool_call").length > ofType(events, "tool_output").length;
    return isAtWork ? `${outcome}, with calls open` : outcome;
  });
});

test("kill -9 while an approval is asked for, and while it is given", async (t) => {
  const shop = await withLedger(t, "ask");
  const { computer, ledger } = shop;
  await killRepeatedly(t, "approval", async ({ doomed, random, number }) => {
    const question = [...shop.place, `Round ${number}`];
    if (random() < 0.3) {
      const before = ledger.entries;
      const { events } = await doomed(computer, "ask", "--json", ...question);
      assert.deepEqual(ledger.entries, before, "A tool ran without its approval.");
      const { outcome } = await recover(shop, events, random);
      if (statuses(events).includes("requires_action")) assert.equal(outcome, "requires_action");
      return `asking, ${outcome}`;
    }
    const asked = await ask(computer, ...question);
    assert.equal(asked.code, 3);
    const { events } = await doomed(computer, "run", "approve", asked.run, "--json");
    return `approving, ${(await recover(shop, [...asked.events, ...events], random)).outcome}`;
  });
});
