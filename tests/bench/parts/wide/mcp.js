// An agent with many MCP tools, all of which are in each request.

import assert from "node:assert/strict";
import { join } from "node:path";
import { ready } from "../../../support/computer.js";
import { Chat } from "../../chat.js";
import { medians } from "../../sampling.js";
import { roundTrip } from "../tools.js";

export const unit = "MCP tools";
/** An agent can have 128. */
export const sizes = [13, 128];

const SERVER = [process.execPath, join(import.meta.dirname, "../../many-tools.js")];

export async function measure(part, count) {
  const setting = await ready(part);
  await setting.computer.bobbin("mcp", "add", "many", "--", ...SERVER, `${count}`);
  await setting.computer.bobbin("agent", "edit", "Helper", "--tool", "mcp:many=allow");
  const chat = Chat.ofBobbin(setting);
  async function sendToRequest() {
    const { sentAt, calls } = await chat.turn();
    assert.equal(calls[0].body.tools.length, count);
    return calls[0].at - sentAt;
  }
  const first = await sendToRequest();
  const [later, turn] = await medians({ repeats: 9 }, [
    sendToRequest,
    () => roundTrip(chat, [`many__tool_${count - 1}`, { field_0: "a" }], /^Ran/),
  ]);
  await chat.leave();
  return {
    "Start to first request": { ms: first, grows: true },
    "Send to request": { ms: later, grows: true },
    "Tool round trip": { ms: turn, grows: true },
  };
}
