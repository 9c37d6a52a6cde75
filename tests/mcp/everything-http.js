// Runs server-everything over Streamable HTTP and prints its URL. It ends when its input does.
// Left alone it would listen on every interface, at a fixed port.
import { Server } from "node:net";

const { listen } = Server.prototype;
Server.prototype.listen = function () {
  return listen.call(this, 0, "127.0.0.1", () => process.stdout.write(`http://127.0.0.1:${this.address().port}/mcp\n`));
};
console.log = () => {};
process.stdin.on("end", () => process.exit()).resume();
await import("@modelcontextprotocol/server-everything/dist/transports/streamableHttp.js");
