// The scripted MCP server with as many tools as its argument says, each about as wordy as a real one.

import { tools } from "../mcp/tools.js";
import { prose, words } from "./prose.js";

const count = Number(process.argv.pop());
for (const name of Object.keys(tools)) delete tools[name];
for (let n = 0; n < count; n++) {
  const property = (_, place) => [`field_${place}`, { type: "string", description: words(n + place, 15) }];
  const properties = Object.fromEntries(Array.from({ length: 2 + (n % 7) }, property));
  tools[`tool_${n}`] = { description: prose(n, 300).slice(0, 1000), properties, run: () => `Ran ${n}.` };
}
await import("../mcp/server.js");
