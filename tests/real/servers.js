// Real model servers on loopback, from the programs and weights that scripts/real-models installs.

import assert from "node:assert/strict";
import { once } from "node:events";
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { Computer } from "../support/computer.js";
import { freePort } from "../support/scope.js";
import { until } from "../support/wait.js";

const { BOBBIN_OLLAMA, BOBBIN_LLAMA_SERVER, BOBBIN_WEIGHTS } = process.env;

export const MODEL = "smollm2";

const modelfile = (window, threads) => `FROM ${BOBBIN_WEIGHTS}
TEMPLATE """{{- range .Messages }}<|im_start|>{{ .Role }}
{{ .Content }}<|im_end|>
{{ end }}<|im_start|>assistant
"""
PARAMETER stop <|im_end|>
PARAMETER num_ctx ${window}
PARAMETER num_thread ${threads}
`;

async function serve(scope, program, args, { env, health }) {
  const server = scope.spawn(program, args, { env, stdio: "ignore" });
  // Gently, so that Ollama ends the process that holds the model.
  const exited = once(server, "exit");
  scope.atClose(() => (server.kill(), exited));
  await until(async () => (await fetch(health)).ok, `${program} to answer`, 120_000);
}

export class Ollama {
  /** An Ollama that has the model, with a context window of so many tokens. */
  static async start(scope, window, { threads = 1, flags = [] } = {}) {
    assert.ok(BOBBIN_OLLAMA && BOBBIN_WEIGHTS, "Run this with scripts/real-models or scripts/bench.");
    const host = new Computer(scope);
    const address = `127.0.0.1:${await freePort()}`;
    Object.assign(host.env, { OLLAMA_HOST: address, OLLAMA_NO_CLOUD: "1" });
    const origin = `http://${address}`;
    await serve(scope, BOBBIN_OLLAMA, ["serve"], { env: host.env, health: `${origin}/api/version` });
    const file = join(host.folder, "Modelfile");
    writeFileSync(file, modelfile(window, threads));
    host.exec(BOBBIN_OLLAMA, ["create", MODEL, "--file", file, ...flags]);
    const gguf = host.exec(BOBBIN_OLLAMA, ["show", MODEL, "--modelfile"]).match(/^FROM (.*)$/m)[1];
    return Object.assign(new Ollama(), { origin, url: `${origin}/v1`, gguf });
  }

  /** How many tokens of these messages the model is given, in its own window or in a wider one. */
  async tokensRead(messages, window) {
    const body = JSON.stringify({
      model: MODEL,
      messages,
      stream: false,
      options: { num_predict: 1, num_ctx: window },
    });
    const response = await fetch(`${this.origin}/api/chat`, { method: "POST", body });
    const answer = await response.json();
    assert.ok(response.ok, answer.error);
    return answer.prompt_eval_count;
  }
}

/** A llama-server for the file that Ollama made of the weights. Returns its base URL. */
export async function startLlamaServer(scope, gguf, window) {
  const port = await freePort();
  const flags = { host: "127.0.0.1", port, model: gguf, alias: MODEL, "ctx-size": window, parallel: 1, threads: 1 };
  const args = Object.entries(flags).flatMap(([name, value]) => [`--${name}`, String(value)]);
  const origin = `http://127.0.0.1:${port}`;
  await serve(scope, BOBBIN_LLAMA_SERVER, args, { env: new Computer(scope).env, health: `${origin}/health` });
  return `${origin}/v1`;
}
