// What scripts/try-install asks of an installed copy.

import assert from "node:assert/strict";
import { test } from "node:test";
import { fresh, SMALLEST_MODEL } from "../support/computer.js";
import { until } from "../support/wait.js";
import { Window } from "../support/window.js";

test("an installed Bobbin downloads a model, and answers in the terminal and the window", async (t) => {
  const { computer } = await fresh(t);
  computer.reachHub();
  await computer.bobbin("model", "pull", SMALLEST_MODEL);
  const settings = [
    "--provider",
    "builtin",
    "--model",
    SMALLEST_MODEL,
    "--temperature",
    "0",
    "--max-output-tokens",
    "30",
  ];
  await computer.bobbin("agent", "add", "Assistant", ...settings);
  assert.match(await computer.bobbin("ask", "What is the capital of France?"), /Paris/);

  const window = await Window.open(computer);
  await window.click("New thread");
  await window.send("What is the capital of Italy?");
  await until(() => window.shows("Rome"), "the answer", 120_000);
});
