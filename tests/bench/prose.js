// Varied text that nothing was tuned to: the paragraphs, lists, tables and code of Bobbin's own documents.

import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { ROOT } from "../support/computer.js";
import { addThread } from "../support/history.js";

// That page changes with every run's results.
const pages = readdirSync(join(ROOT, "docs")).filter((name) => name.endsWith(".md") && name !== "performance.md");
const BLOCKS = pages
  .flatMap((name) => readFileSync(join(ROOT, "docs", name), "utf8").match(/^```[^]*?^```|(?:^.+\n)+/gm))
  .map((block) => block.trim())
  .filter((block) => block.length > 80);

/** A prime, so that neighbours come from different pages. */
const STRIDE = 7919;

/** The nth of an endless row of blocks of Markdown. */
export const block = (n) => BLOCKS[(n * STRIDE) % BLOCKS.length];

/** Whole blocks from the nth on, of at least `length` characters together. */
export function prose(n, length) {
  let text = block(n);
  while (text.length < length) text += `\n\n${block(++n)}`;
  return text;
}

/** The first words of the nth block, as plain ASCII. */
export function words(n, count) {
  return block(n)
    .match(/[a-z]+/gi)
    .slice(0, count)
    .join(" ");
}

/** SQL that makes the temporary table `texts (n, text)`. */
export function tableOf(texts) {
  const rows = texts.map((text, n) => `(${n}, '${text.replaceAll("'", "''")}')`);
  return `CREATE TEMP TABLE texts (n INTEGER PRIMARY KEY, text); INSERT INTO texts VALUES ${rows.join()};`;
}

/** As `addThread`, with a block in each message. With a `length`, each answer has that many characters. */
export function addVariedThread(computer, { length = 0, ...thread }) {
  const id = addThread(computer, thread);
  const kinds = Math.min(thread.messages, BLOCKS.length);
  computer.sql(`${tableOf(Array.from({ length: kinds }, (_, n) => prose(n, n % 2 ? length : 0)))}
    UPDATE messages SET parts = json_set(parts, '$[0].text',
        'Message ' || depth || '.' || char(10, 10) || (SELECT text FROM texts WHERE n = depth % ${kinds}))
      WHERE branch = (SELECT branch FROM threads WHERE id = '${id}');`);
  return id;
}
