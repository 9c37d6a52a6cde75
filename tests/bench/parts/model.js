import assert from "node:assert/strict";
import { availableParallelism } from "node:os";
import { basename, join } from "node:path";

import { MODEL, Ollama } from "../../real/servers.js";
import { fresh, PROGRAMS } from "../../support/computer.js";
import { until } from "../../support/wait.js";
import { atLeast, atMost } from "../report.js";
import { medians } from "../sampling.js";

export const title = "The built-in model";

const TOKENS = 48;
const SUBJECTS = ["rivers", "looms", "bees", "glaciers", "bread", "comets"];

/** A conversation with the agent. Each call is one more turn of it. */
function conversation(computer, agent) {
  const child = computer.scope.spawn(join(PROGRAMS, "bobbin"), ["chat", "--agent", agent], {
    env: computer.env,
  });
  const subjects = SUBJECTS.values();
  const completed = () =>
    computer.sql(`SELECT count(*) FROM runs WHERE status IN ('completed', 'incomplete', 'failed')`);
  return async () => {
    const [before, pieces] = [completed(), []];
    child.stdout
      .removeAllListeners("data")
      .on("data", (bytes) => bytes.toString().trim() && pieces.push(performance.now()));
    const sentAt = performance.now();
    child.stdin.write(`Now write a long paragraph about ${subjects.next().value}.\n`);
    // Asking the database meanwhile would take a core from the model.
    await until(
      () => performance.now() - (pieces.at(-1) ?? Infinity) > 2000 && completed() !== before,
      "the answer",
      120_000,
    );
    const { usage } = (
      await computer.json("run", "show", computer.sql("SELECT id FROM runs ORDER BY key DESC LIMIT 1"))
    ).spend;
    assert.equal(usage.output, TOKENS);
    return { wait: pieces[0] - sentAt, rate: ((TOKENS - 1) * 1000) / (pieces.at(-1) - pieces[0]) };
  };
}

export async function measure(part) {
  const { computer } = await fresh(part);
  const [threads, name] = [availableParallelism(), `HuggingFaceTB/${basename(process.env.BOBBIN_WEIGHTS)}`];
  computer.reachHub();
  computer.env.BOBBIN_MODEL_THREADS = String(threads);
  await computer.bobbin("model", "pull", name);
  const ollama = await Ollama.start(computer.scope, 4096, { threads, flags: ["--quantize", "q4_K_M"] });
  await computer.bobbin("provider", "add", "ollama", "--url", ollama.url);
  const turns = [];
  for (const [provider, model] of [
    ["builtin", name],
    ["ollama", MODEL],
  ]) {
    await computer.bobbin(
      "agent",
      "add",
      provider,
      "--provider",
      provider,
      "--model",
      model,
      "--temperature",
      "0",
      "--max-output-tokens",
      String(TOKENS),
    );
    turns.push(conversation(computer, provider));
  }
  const [ours, theirs] = await medians({ warmUps: 1, repeats: SUBJECTS.length - 1 }, turns);
  return [
    {
      work: "First token of a follow-up turn",
      unit: "ms",
      figure: ours.wait,
      baseline: ["Ollama", theirs.wait],
      target: atMost(1),
    },
    { work: "Output", unit: "tokens/s", figure: ours.rate, baseline: ["Ollama", theirs.rate], target: atLeast(0.6) },
  ];
}
