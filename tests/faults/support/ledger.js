// Tools of every kind that starts a process. Each call writes its own id into one file, which shows what really ran.

import assert from "node:assert/strict";
import { join } from "node:path";
import { call } from "../../support/model-server.js";
import { ofType } from "../../support/terminal.js";
import { folderWith, giving } from "../../support/tools.js";
import { callsIn } from "./aftermath.js";

export const UNRULY = [process.execPath, join(import.meta.dirname, "unruly-mcp.js")];

/** It leaves a child in a session of its own, which the end of a process group would not reach. */
const script = (id) => `setsid sleep 600 >/dev/null 2>&1 & echo ${id} >>ledger; echo began; sleep 0.1; echo ended`;

export class Ledger {
  #count = 0;

  /** Gives the agent Helper the tools, with `approval` as `allow` or `ask`. */
  static async open(computer, approval) {
    const folder = folderWith(computer, { ledger: "" });
    // A kill can come before it has been given its arguments.
    const command = `id=$(cut -d'"' -f4); test -n "$id" || exit; ${script("$id")}`;
    const own = ["--param", "id", "--directory", folder.path, "--", "sh", "-c", command];
    await computer.bobbin("tool", "add", "own", "--description", "Notes an id.", ...own);
    await computer.bobbin("mcp", "add", "srv", "--directory", folder.path, "--", ...UNRULY);
    const tools = ["run_command", "own", "mcp:srv"].map((tool) => `${tool}=${approval}`);
    await computer.bobbin("agent", "edit", "Helper", ...giving(...tools));
    return Object.assign(new Ledger(), { folder });
  }

  /** Steps of `stream` that call each tool once, with ids that no other call has. */
  calls() {
    const [first, second, third] = [1, 2, 3].map(() => `call${++this.#count}`);
    return [
      call(0, first, "run_command", JSON.stringify({ command: script(first) })),
      call(1, second, "own", JSON.stringify({ id: second })),
      call(2, third, "srv__note", JSON.stringify({ id: third })),
    ];
  }

  get entries() {
    return this.folder.read("ledger").split("\n").slice(0, -1);
  }

  /** No call ran twice, each result that was shown is a true one, and the thread owns up to all that ran. */
  assertAgrees(events, thread) {
    const { entries } = this;
    assert.deepEqual(entries, [...new Set(entries)]);
    for (const { call_id, is_error, output } of ofType(events, "tool_output")) {
      assert.ok(!is_error && entries.includes(call_id), `${call_id}: ${output}`);
    }
    for (const { id, state } of callsIn(thread)) {
      const possible = entries.includes(id) ? /^(succeeded|unknown)$/ : /^(?!succeeded)/;
      assert.match(state.outcome ?? state.status, possible, `${id}: ${JSON.stringify(state)}`);
    }
  }
}
