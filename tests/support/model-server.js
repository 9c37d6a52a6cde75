// A model service as a real HTTP server on loopback, which plays a script. It is the only fake in the tests.

import { once } from "node:events";
import { createServer } from "node:http";
import { buffer } from "node:stream/consumers";

const USAGE = { prompt_tokens: 11, completion_tokens: 7, total_tokens: 18 };

export const event = (payload) => `data: ${JSON.stringify(payload)}\n\n`;
export const delta = (delta) => event({ choices: [{ index: 0, delta }] });
export const text = (content) => delta({ content });
export const reasoning = (reasoning_content) => delta({ reasoning_content });
export const callStart = (index, id, name) => delta({ tool_calls: [{ index, id, function: { name, arguments: "" } }] });
export const callArguments = (index, text) => delta({ tool_calls: [{ index, function: { arguments: text } }] });
export const call = (index, id, name, args = "{}") => callStart(index, id, name) + callArguments(index, args);
export const finish = (finish_reason = "stop", usage = USAGE) =>
  `${event({ choices: [{ index: 0, delta: {}, finish_reason }] })}${event({ choices: [], usage })}data: [DONE]\n\n`;

/** A reply that streams these steps: strings are written, and promises are waited for. */
export function stream(...steps) {
  return async (response) => {
    response.writeHead(200, { "content-type": "text/event-stream" }).flushHeaders();
    for (const step of steps) {
      if (typeof step === "string") await new Promise((written) => response.write(step, written));
      else if (typeof step === "function") await step(response);
      else await step;
    }
    response.end();
  };
}

export const say = (...pieces) => stream(...pieces.map(text), finish());

export function refuse(status, error, headers = {}) {
  const body = JSON.stringify({ error: typeof error === "string" ? { message: error } : error });
  return (response) => response.writeHead(status, { "content-type": "application/json", ...headers }).end(body);
}

/** A step of `stream` that waits until the test calls its `open`. */
export function gate() {
  let open;
  const opened = new Promise((resolve) => (open = resolve));
  return Object.assign(opened, { open });
}

/** A step of `stream` that never ends. */
export const forever = new Promise(() => {});

export class ModelServer {
  /** Every model call: `{ path, headers, body, bytes, closed }`. */
  calls = [];
  /** The paths of all other requests. */
  lookups = [];
  models = [{ id: "test-model" }, { id: "other-model" }];
  /** If set, the only key that it accepts. */
  key;
  /** Answers when the script has run out. It gets the response and the call. */
  otherwise = refuse(400, "The test's script has no reply left.");
  #script = [];

  static async start(scope) {
    const model = new ModelServer();
    const server = createServer({ noDelay: true }, (request, response) => model.#answer(request, response));
    await once(server.listen(0, "127.0.0.1"), "listening");
    scope.atClose(() => (server.close(), server.closeAllConnections()));
    model.origin = `http://127.0.0.1:${server.address().port}`;
    model.url = `${model.origin}/v1`;
    return model;
  }

  /** Adds replies for the next model calls, in order. */
  will(...replies) {
    this.#script.push(...replies);
  }

  /** The roles and texts of one call's messages, as `role: text`, without the date that every prompt has. */
  prompt(index = -1) {
    const lines = this.calls.at(index).body.messages.map(({ role, content }) => `${role}: ${content ?? ""}`);
    return lines.map((line) => line.replace(/(\n\n)?Today is \w+, [\d-]+\./, "")).filter((line) => line !== "system: ");
  }

  async #answer(request, response) {
    const { url: path, headers, method } = request;
    let call;
    if (method === "POST") {
      const bytes = await buffer(request);
      call = { path, headers, bytes, at: performance.now(), body: JSON.parse(bytes), closed: false };
      response.on("close", () => (call.closed = true));
      this.calls.push(call);
    } else {
      this.lookups.push(path);
    }
    if (this.key && headers.authorization !== `Bearer ${this.key}`) {
      return refuse(401, `Incorrect API key provided: ${headers.authorization?.slice(7)}`)(response);
    }
    if (call) return (this.#script.shift() ?? this.otherwise)(response, call);
    if (path !== "/v1/models") return refuse(404, "Not found")(response);
    response.writeHead(200, { "content-type": "application/json" }).end(JSON.stringify({ data: this.models }));
  }
}
