import assert from "node:assert/strict";
import { test } from "node:test";
import { setTimeout as sleep } from "node:timers/promises";
import { finish, say, stream, text } from "../support/model-server.js";
import { ask, assertCallsAnswered } from "../support/terminal.js";
import { ready } from "../support/computer.js";
import { until } from "../support/wait.js";
import { Window } from "../support/window.js";
import { assertNoProcessLivesOn, assertNothingIsStuck } from "./support/aftermath.js";
import { assertSound } from "./support/integrity.js";
import { Ledger } from "./support/ledger.js";
import { killsDuring, randomFor, times } from "./support/plan.js";

const wordsIn = async (window) => (await window.texts(".markdown")).join(" ").match(/word\d+\./g) ?? [];

test("kill -9 of the window, while it streams and runs tools", async (t) => {
  const { computer, model } = await ready(t);
  await computer.bobbin("settings", "--model-titles", "false");
  await computer.bobbin("agent", "edit", "Helper", "--max-turns", "1000");
  const ledger = await Ledger.open(computer, "allow");
  const random = randomFor("window");
  let words = 0;
  model.otherwise = (response) => {
    const steps = times(30, () => [text(`word${++words}. `), () => sleep(10)]).flat();
    return stream(...steps, ...ledger.calls(), finish("tool_calls"))(response);
  };

  for (let kill = 0; kill < killsDuring("window"); kill++) {
    model.will(say("Ready."));
    const { thread } = await ask(computer, "--folder", ledger.folder.path, "Get ready");
    const open = () => Window.open(computer, { args: ["--thread", thread] });
    let window = await open();
    await window.sees("Ready.");
    const [bobbin] = window.processes;
    await window.send("Work");
    await until(async () => (await wordsIn(window)).length > 0);
    await sleep(random() * 1500);
    const shown = await wordsIn(window);
    // Only Bobbin's own process: WebKit's and the tools' have to notice by themselves.
    process.kill(bobbin, "SIGKILL");
    await assertNoProcessLivesOn(computer, [window.server.pid]);
    await window.kill();

    window = await open();
    await window.sees("Bobbin closed before");
    assertSound(computer);
    assertNothingIsStuck(computer);
    const saved = (await computer.json("thread", "show", thread)).messages.map(({ text }) => text).join("");
    assert.deepEqual(
      shown.filter((word) => !saved.includes(word)),
      [],
    );
    model.will(say("Still here."));
    await window.send("And now?");
    await window.sees("Still here.");
    assertCallsAnswered(model.calls.at(-1).body);
    ledger.assertAgrees([], await computer.json("thread", "show", thread));
    await window.kill();
  }
  t.diagnostic(`${killsDuring("window")} kills of the window. Tool calls that ran: ${ledger.entries.length}`);
});
