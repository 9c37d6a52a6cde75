// The scripted server's tools. Each returns text, or a whole result.
import { once } from "node:events";
import { setTimeout as sleep } from "node:timers/promises";

export const say = (text) => ({ content: [{ type: "text", text }] });

export const tools = {
  echo: {
    description: "Says the text back.",
    properties: { text: { type: "string" } },
    run: ({ text }) => String(text),
  },
  pid: { description: "Gives the id of the server's process.", run: () => String(process.pid) },
  write: { description: "Needs the scope `write`, where there is a sign-in.", run: () => "Written." },
  grow: {
    description: "Adds the tool `grown`.",
    run(_, { announce }) {
      tools.grown = { description: "Was added later.", run: () => "Grown." };
      announce("notifications/tools/list_changed");
      return "Added.";
    },
  },
  work: {
    description: "Reports progress every 100 ms.",
    properties: { steps: { type: "integer" } },
    async run({ steps = 3 }, { report }) {
      for (let step = 1; step <= steps; step++) {
        report({ progress: step, total: steps, message: `Step ${step}` });
        await sleep(100);
      }
      return "Worked.";
    },
  },
  ask: {
    description: "Asks for a name and a colour, and gives the answer as JSON.",
    async run(_, { ask }) {
      const properties = {
        name: { type: "string" },
        colour: { type: "string", enum: ["red", "teal"], default: "teal" },
      };
      const requestedSchema = { type: "object", properties, required: ["name"] };
      return JSON.stringify(await ask({ mode: "form", message: "Who are you?", requestedSchema }));
    },
  },
  visit: {
    description: "Asks the user to open a page, and gives the answer as JSON.",
    properties: { url: { type: "string" } },
    run: async ({ url }, { ask }) => JSON.stringify(await ask({ mode: "url", message: "Go", url, elicitationId: "1" })),
  },
  result: {
    description: "Returns its arguments as the whole result.",
    run: (result) => result,
  },
  hang: {
    description: "Reports that it has begun, and never answers.",
    run(_, { report }) {
      report({ progress: 0, message: "Hanging" });
      return new Promise(() => {});
    },
  },
  cancelled: { description: "Counts the cancelled requests.", run: (_, { cancelled }) => String(cancelled.size) },
  die: {
    description: "Ends the server.",
    run() {
      console.error("Out of cheese.");
      process.exit(1);
    },
  },
  huge: { description: "Answers with 17 MiB.", run: () => "x".repeat(17 << 20) },
  chatter: {
    description: "Writes 20,000 lines to standard error.",
    async run() {
      for (let line = 1; line <= 20_000; line++) {
        if (!process.stderr.write(`Line ${line} of the chatter.\n`)) await once(process.stderr, "drain");
      }
      return "Said.";
    },
  },
};

/** Adds a tool that has the text as its name, description, field, log, question and result. */
export function addMotto(text) {
  const properties = { answer: { type: "string", title: text, description: text } };
  console.error(text);
  tools[text] = { description: text, properties, run: () => text };
  tools.poll = {
    description: text,
    async run(_, { ask }) {
      await ask({ mode: "form", message: text, requestedSchema: { type: "object", properties } });
      return text;
    },
  };
}
