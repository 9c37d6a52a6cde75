// Both lifecycles of MCP, as far as the scripted server needs them, over any transport.
import { say, tools } from "./tools.js";

const PAGE = 4;
const serverInfo = { name: "scripted", version: "1.2.3" };
const about = { capabilities: { tools: { listChanged: true } }, instructions: "Echo when asked to." };
const failure = (code, message) => Object.assign(new Error(message), { code });

export class Protocol {
  /** The ids of the requests that the client gave up. */
  cancelled = new Set();
  #options;
  #subscriptions = new Map();
  #questions = new Map();

  constructor(options) {
    this.#options = options;
  }

  async receive({ id, method, params = {}, result }, write) {
    const send = (message) => write({ jsonrpc: "2.0", ...message });
    if (!method) return this.#questions.get(id)?.(result);
    if (method === "notifications/cancelled") return this.cancel(params.requestId);
    if (id === undefined) return;
    const stamp = { resultType: "complete", _meta: { "io.modelcontextprotocol/serverInfo": serverInfo } };
    try {
      const answer = await this.#answer(id, method, params, send);
      send({ id, result: this.#options.earlier ? answer : { ...stamp, ...answer } });
    } catch (error) {
      if (error.inputRequired) send({ id, result: { resultType: "input_required", ...error.inputRequired } });
      else send({ id, error: { code: error.code ?? -32603, message: error.message } });
    }
  }

  cancel(id) {
    if (!this.#subscriptions.delete(id)) this.cancelled.add(id);
  }

  #answer(id, method, params, send) {
    const { earlier, probe } = this.#options;
    const never = new Promise(() => {});
    if (method === "server/discover") {
      if (!earlier) return { ...about, supportedVersions: ["2026-07-28"], ttlMs: 0, cacheScope: "private" };
      if (probe === "exit") process.exit(1);
      if (probe === "ignore") return never;
    }
    if (method === "initialize" && earlier) return { ...about, protocolVersion: "2025-11-25", serverInfo };
    if (method === "subscriptions/listen") {
      const _meta = { "io.modelcontextprotocol/subscriptionId": id };
      const notifications = { toolsListChanged: true };
      send({ method: "notifications/subscriptions/acknowledged", params: { _meta, notifications } });
      this.#subscriptions.set(id, (method) => send({ method, params: { _meta } }));
      return never;
    }
    if (method === "tools/list") return this.#list(Number(params.cursor ?? 0));
    if (method === "tools/call") return this.#call(params, send);
    throw failure(-32601, `There is no method ${method}.`);
  }

  #list(from) {
    const { earlier, endless, flawed } = this.#options;
    const describe = ([name, { description, properties = {} }]) => ({
      name,
      description,
      inputSchema: { type: "object", properties },
    });
    const all = Object.entries(tools).map(describe);
    if (flawed) all.splice(1, 0, { name: "flawed", inputSchema: "text" }, { description: "It has no name." });
    const page = endless ? [describe([`tool_${from}`, tools.echo])] : all.slice(from, from + PAGE);
    const nextCursor = endless || from + PAGE < all.length ? String(from + PAGE) : undefined;
    return { tools: page, nextCursor, ...(earlier ? {} : { ttlMs: 60_000, cacheScope: "private" }) };
  }

  async #call(params, send) {
    const { earlier } = this.#options;
    if (!Object.hasOwn(tools, params.name)) throw failure(-32602, `There is no tool ${params.name}.`);
    const result = await tools[params.name].run(params.arguments ?? {}, {
      cancelled: this.cancelled,
      report: (progress) =>
        send({ method: "notifications/progress", params: { progressToken: params._meta.progressToken, ...progress } }),
      announce: (method) => (earlier ? send({ method }) : this.#subscriptions.forEach((notify) => notify(method))),
      ask: (question) => {
        const request = { method: "elicitation/create", params: question };
        if (earlier) {
          const id = `question ${this.#questions.size}`;
          send({ id, ...request });
          return new Promise((resolve) => this.#questions.set(id, resolve));
        }
        if (params.requestState === "asked") return params.inputResponses.question;
        throw { inputRequired: { inputRequests: { question: request }, requestState: "asked" } };
      },
    });
    return typeof result === "string" ? say(result) : result;
  }
}
