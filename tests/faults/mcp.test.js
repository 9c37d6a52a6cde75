import assert from "node:assert/strict";
import { test } from "node:test";
import { setTimeout as sleep } from "node:timers/promises";
import { Protocol } from "../mcp/protocol.js";
import { ofType } from "../support/terminal.js";
import { calls, outputs, site, workshop } from "../support/tools.js";
import { until } from "../support/wait.js";
import { assertGoesOn, assertNoProcessLivesOn, assertNothingIsStuck, processesOn } from "./support/aftermath.js";
import { capMemory, TIME_CAP } from "./support/confinement.js";
import { endlessly } from "./support/floods.js";
import { UNRULY } from "./support/ledger.js";
import { IS_LONG, LONG_ONLY } from "./support/plan.js";

const BULK = "x".repeat(1 << 16);
/** How long a flood goes on before the user stops it. */
const FLOOD = IS_LONG ? 20_000 : 2000;

/** `place` gives the flags that say where the server is. */
async function serving(t, place) {
  const shop = await workshop(t, []);
  await shop.computer.bobbin("mcp", "add", "srv", ...(await place(shop.computer)));
  await shop.computer.bobbin("agent", "edit", "Helper", "--tool", "mcp:srv=allow");
  capMemory(shop.computer);
  return shop;
}

const program =
  (...flags) =>
  () => ["--", ...UNRULY, ...flags];

/** A server on the web that meets the first call of a tool with `misbehave`, and all else as it should. */
const onTheWeb = (type, misbehave) => async (computer) => {
  const protocol = new Protocol({ earlier: true });
  let calls = 0;
  const { url } = await site(computer, ({ method, body }, response) => {
    if (method !== "POST") return response.writeHead(405).end();
    const message = JSON.parse(body);
    if (!("id" in message)) return response.writeHead(202).end();
    if (message.method === "tools/call" && calls++ === 0)
      return misbehave(response.writeHead(200, { "content-type": type }));
    protocol.receive(message, (reply) =>
      response.writeHead(200, { "content-type": "application/json" }).end(JSON.stringify(reply)),
    );
  });
  return ["--url", url];
};

const dieHalfway = (response) => response.write('data: {"jsonrpc":', () => response.socket.resetAndDestroy());

for (const [what, place, tool = "pid"] of [
  ["writes a line that never ends", program(), "endless_line"],
  ["is killed in the middle of its answer", program(), "half_answer"],
  [
    "sends an event that never ends",
    onTheWeb(
      "text/event-stream",
      endlessly((n) => (n ? BULK : "data: ")),
    ),
  ],
  [
    "sends JSON that never ends",
    onTheWeb(
      "application/json",
      endlessly((n) => (n ? BULK : '{"result":"')),
    ),
  ],
  ["resets the connection in its answer", onTheWeb("text/event-stream", dieHalfway)],
]) {
  test(`a server that ${what} fails that call, and serves the next`, TIME_CAP, async (t) => {
    const { computer, model } = await serving(t, place);
    model.will(calls([`srv__${tool}`]), calls(["srv__echo", { text: "back" }]));
    const { code, events, stderr } = await computer.run(["ask", "--json", "Go"]);
    assert.equal(code, 0, stderr);
    const [failed, echoed] = ofType(events, "tool_output");
    assert.deepEqual([failed.is_error, echoed.output], [true, "back"]);
    assert.match(failed.output, /^[^]{20,3000}$/);
    await assertNoProcessLivesOn(computer);
  });
}

for (const [what, tool, lasts = FLOOD] of [
  ["freezes, and ignores SIGTERM", "freeze", 0],
  ["reports progress without end", "endless_progress"],
  ["announces changes without end", "endless_changes"],
  ["pings without end, and reads no answer", "endless_pings"],
]) {
  test(`a server that ${what} is stopped with its run`, TIME_CAP, async (t) => {
    const { computer, model } = await serving(t, program());
    model.will(calls([`srv__${tool}`]));
    const asking = computer.start(["ask", "--json", "Go"]);
    await until(() => asking.stdout.includes("Begun") || asking.code !== undefined, "the call");
    await Promise.race([sleep(lasts, null, { ref: false }), asking.ended]);
    asking.child.kill("SIGINT");
    const { code, events, stderr } = await asking.ended;
    // Bobbin may have given the server up by itself, and gone on to the answer.
    assert.match(`${code} ${events.at(-1).status}`, /^(4 cancelled|0 completed)$/, `${code}: ${stderr}`);
    assert.deepEqual(
      ofType(events, "tool_output").map(({ is_error }) => is_error),
      [true],
    );
    await assertNoProcessLivesOn(computer);
    assertNothingIsStuck(computer);
    await assertGoesOn(computer, model, events[0].thread_id);
  });
}

test("a run that waits for a server that hangs at its start can be stopped", TIME_CAP, async (t) => {
  const { computer, model } = await serving(t, program("--start", "hang"));
  const asking = computer.start(["ask", "--json", "Go"]);
  await until(() => processesOn(computer).some(({ line }) => line.startsWith(UNRULY.join(" "))));
  asking.child.kill("SIGINT");
  assert.deepEqual([(await asking.ended).code, model.calls], [4, []]);
  await assertNoProcessLivesOn(computer);
});

test("a run goes on without a server that hangs at its start", { ...TIME_CAP, ...LONG_ONLY }, async (t) => {
  const { computer, use } = await serving(t, program("--start", "hang"));
  const { code, events } = await use(["srv__echo", { text: "alive" }]);
  assert.equal(code, 0);
  assert.notDeepEqual(outputs(events), ["alive"]);
  assert.match(ofType(events, "tools_unavailable")[0].error.message, /srv/);
  await assertNoProcessLivesOn(computer);
});
