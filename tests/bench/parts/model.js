import assert from "node:assert/strict";
import { availableParallelism } from "node:os";
import { basename, join } from "node:path";
import { createInterface } from "node:readline";
import { MODEL, Ollama } from "../../real/servers.js";
import { fresh, PROGRAMS } from "../../support/computer.js";
import { atLeast, atMost } from "../report.js";
import { medians } from "../sampling.js";

export const title = "The built-in model";

const SUBJECTS = ["rivers", "looms", "bees", "glaciers", "bread", "comets"];

/** A conversation with the agent. Each call is one more turn of it. */
function conversation(computer, agent) {
  const child = computer.scope.spawn(join(PROGRAMS, "bobbin"), ["chat", "--json", "--agent", agent], {
    env: computer.env,
  });
  const lines = createInterface({ input: child.stdout })[Symbol.asyncIterator]();
  const subjects = SUBJECTS.values();
  return async () => {
    const [sentAt, deltas] = [performance.now(), []];
    child.stdin.write(`Now write a long paragraph about ${subjects.next().value}.\n`);
    for (;;) {
      const event = JSON.parse((await lines.next()).value);
      if (event.type === "text_delta") deltas.push(performance.now());
      if (event.type !== "run_ended") continue;
      assert.ok(deltas.length > 10, JSON.stringify(event));
      return { wait: deltas[0] - sentAt, rate: ((event.usage.output - 1) * 1000) / (deltas.at(-1) - deltas[0]) };
    }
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
      "48",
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
