// The scripted MCP server, with the same flags and more ways to misbehave in a call.

import { appendFileSync, writeSync } from "node:fs";
import { setTimeout as sleep } from "node:timers/promises";
import { tools } from "../../mcp/tools.js";

const line = (message) => `${JSON.stringify({ jsonrpc: "2.0", ...message })}\n`;
const freeze = (milliseconds) => Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, milliseconds);

/** Writes as fast as it is read, and reads nothing meanwhile. */
function flood(text) {
  const bytes = Buffer.from(text);
  for (let written = 0; ; written %= bytes.length) {
    try {
      written += writeSync(1, bytes, written);
    } catch (error) {
      if (error.code !== "EAGAIN") throw error;
      freeze(1);
    }
  }
}

const runs = {
  async note({ id }) {
    appendFileSync("ledger", `${id}\n`);
    await sleep(50);
    return "Noted.";
  },
  freeze(_, { report }) {
    process.on("SIGTERM", () => {});
    report({ progress: 0, message: "Begun" });
    freeze(Infinity);
  },
  endless_line: () => flood("x".repeat(1 << 16)),
  half_answer() {
    writeSync(1, '{"jsonrpc":"2.0","result":{"content":[{"ty');
    process.kill(process.pid, "SIGKILL");
  },
  async endless_progress(_, { report }) {
    for (let progress = 0; ; progress++) {
      report({ progress, message: `Begun ${progress} ${"x".repeat(1 << 16)}` });
      await new Promise((written) => process.stdout.write("", written));
    }
  },
  endless_changes(_, { report }) {
    report({ progress: 0, message: "Begun" });
    flood(line({ method: "notifications/tools/list_changed" }).repeat(1000));
  },
  endless_pings(_, { report }) {
    report({ progress: 0, message: "Begun" });
    flood(line({ id: "x".repeat(1 << 14), method: "ping" }));
  },
};
for (const [name, run] of Object.entries(runs)) tools[name] = { description: name, run };

await import("../../mcp/server.js");
