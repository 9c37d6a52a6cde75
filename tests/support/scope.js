import { spawn } from "node:child_process";
import { once } from "node:events";
import { createServer } from "node:net";

/** Owns what a test or a benchmark starts, and ends it in reverse order. */
export class Scope {
  #endings = [];

  /** A scope that closes when the test does. */
  static of(test) {
    const scope = new Scope();
    test.after(() => scope.close());
    return scope;
  }

  atClose(ending) {
    this.#endings.push(ending);
  }

  spawn(program, args, options) {
    const child = spawn(program, args, options);
    const exited = once(child, "exit");
    this.atClose(() => (child.kill("SIGKILL"), exited));
    return child;
  }

  async close() {
    for (const ending of this.#endings.splice(0).reverse()) await ending();
  }
}

/** A port on loopback that nothing listens on. */
export async function freePort() {
  const server = createServer().listen(0, "127.0.0.1");
  await once(server, "listening");
  const { port } = server.address();
  await new Promise((closed) => server.close(closed));
  return port;
}
