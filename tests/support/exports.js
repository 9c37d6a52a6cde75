// Exports of other programs, as far as the tests need them. The readers' own tests have their oddities.

import { writeFileSync } from "node:fs";
import { join } from "node:path";

/** One of ChatGPT's conversations. `turns` are `[id, parent, role, text]`, and the last is on show. */
export function conversation(title, turns, time = 1_700_000_000) {
  const mapping = { root: { id: "root", parent: null, message: null, children: [] } };
  turns.forEach(([id, parent, role, text], index) => {
    const content = { content_type: "text", parts: [text] };
    mapping[id] = { id, parent, children: [], message: { id, author: { role }, create_time: time + index, content } };
    mapping[parent].children.push(id);
  });
  return {
    id: title,
    title,
    create_time: time,
    update_time: time + turns.length,
    current_node: turns.at(-1)[0],
    mapping,
  };
}

/** A conversation in which the user and the assistant take turns. */
export function chat(title, texts, time) {
  const turn = (text, n) => [`m${n}`, n ? `m${n - 1}` : "root", n % 2 ? "assistant" : "user", text];
  return conversation(title, texts.map(turn), time);
}

export function writeExport(computer, conversations, name = "conversations.json") {
  const file = join(computer.userHome, name);
  writeFileSync(file, JSON.stringify(conversations));
  return file;
}
