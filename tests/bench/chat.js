// `bobbin chat` and the SDK's chat, driven alike: a line goes in, and an answer comes out.

import { once } from "node:events";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { PROGRAMS } from "../support/computer.js";
import { say } from "../support/model-server.js";
import { END } from "./answers.js";

export const SDK = "Agents SDK";
/** For the end of a run to be saved, so that it is not charged to the next. */
const REST = 50;

export class Chat {
  #child;
  #model;
  #ended;

  static ofBobbin({ computer, model }, ...args) {
    return new Chat(computer, model, join(PROGRAMS, "bobbin"), ["chat", ...args]);
  }

  static ofSdk({ computer, model }, ...args) {
    const program = join(import.meta.dirname, "sdk/chat.py");
    return new Chat(computer, model, process.env.BOBBIN_SDK_PYTHON, [program, model.url, ...args]);
  }

  static ofLeastLoop({ computer, model }) {
    const program = join(PROGRAMS, "examples/least-loop");
    return new Chat(computer, model, program, [model.url, join(computer.folder, "least.db")]);
  }

  constructor(computer, model, program, args) {
    this.#model = model;
    this.startedAt = performance.now();
    this.#child = computer.scope.spawn(program, args, { env: computer.env });
    this.#child.stdout.setEncoding("utf8");
    let complaint = "";
    this.#child.stderr.on("data", (more) => (complaint += more));
    this.#ended = once(this.#child, "close").then(() => new Error(`${program} ended: ${complaint}`));
  }

  /** Sends a line, to which the model gives these replies. The last has to end with END. */
  async turn(replies = [say(END)]) {
    const { stdin, stdout } = this.#child;
    this.#model.calls = [];
    this.#model.will(...replies);
    let printed = "";
    const answered = new Promise((resolve) =>
      stdout.on("data", (more) => {
        printed += more;
        if (more.includes(END)) resolve(performance.now());
      }),
    );
    const sentAt = performance.now();
    stdin.write("Go on.\n");
    const overdue = sleep(60_000, new Error("No answer came."), { ref: false });
    const answeredAt = await Promise.race([answered, this.#ended, overdue]);
    if (answeredAt instanceof Error) throw answeredAt;
    await sleep(REST);
    stdout.removeAllListeners("data");
    return { sentAt, answeredAt, printed, calls: this.#model.calls };
  }

  async leave() {
    this.#child.stdin.end();
    await this.#ended;
  }
}
