import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { appendFileSync, cpSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { Computer, ready } from "../../support/computer.js";
import { conversation } from "../../support/exports.js";
import { Chat } from "../chat.js";
import { atMost, within } from "../report.js";
import { medians } from "../sampling.js";

export const title = "Search, import, export and erase";

const WORDS = 200_000;
const THREAD_MESSAGES = 50;
const MESSAGE_CHARS = 400;
const YEARS = 3 * 365 * 86_400;
const STARTS = "con pro re in com de pre ex dis sta per un tra ma be ac sub ha wi fo lo gu ne shi ki vo ja".split(" ");
const SYLLABLES = "t s ter n ti l ve d men ra c si ble ing g tion al ly p ri fo ous m ate u ker ity be o ch".split(" ");

/** In one message only, the oldest. */
const RARE = "zyxwort";

function generator(state) {
  return () => (state = (Math.imul(state, 1664525) + 1013904223) >>> 0) / 2 ** 32;
}

/** Commonest first. As in English, the commonest are short, and a few beginnings are shared by thousands. */
const VOCABULARY = (() => {
  const random = generator(1);
  const pick = (list) => list[Math.floor(random() ** 1.5 * list.length)];
  const words = new Set("the of and to a in is you that it for on with as this be are or can not".split(" "));
  while (words.size < WORDS) {
    const length = 1 + Math.floor(random() * Math.log10(words.size));
    words.add(pick(STARTS) + Array.from({ length }, () => pick(SYLLABLES)).join(""));
  }
  return [...words];
})();

function message(random, isAnswer) {
  let text = "";
  for (let count = 1; text.length < MESSAGE_CHARS - 4; count++) {
    // Zipf's law: the word of rank n is used about 1/n as often as the first.
    const word = VOCABULARY[Math.floor(WORDS ** random()) - 1];
    text += isAnswer && count % 20 === 5 ? `**${word}**` : word;
    text += count % 12 ? " " : isAnswer && count > 12 ? ".\n\n- " : ". ";
  }
  return `${text}end.`;
}

/** Writes a ChatGPT export, newest first. Each thread has one answer that was asked for again. */
function writeCorpus(file, messages) {
  const [random, threads] = [generator(2), messages / THREAD_MESSAGES];
  writeFileSync(file, "[");
  for (let n = 0; n < threads; n++) {
    const turns = Array.from({ length: THREAD_MESSAGES }, (_, place) => {
      const isAnswer = place < 20 ? place % 2 === 1 : place % 2 === 0;
      const parent = place === 0 ? "root" : `m${place === 20 ? 18 : place - 1}`;
      return [`m${place}`, parent, isAnswer ? "assistant" : "user", message(random, isAnswer)];
    });
    if (n === threads - 1) turns[0][3] += ` ${RARE}`;
    const title = `${turns[0][3].split(" ", 5).join(" ")} ${n}`;
    const one = conversation(title, turns, 1_780_000_000 - Math.floor((n / threads) * YEARS));
    appendFileSync(file, JSON.stringify(one) + (n === threads - 1 ? "]" : ","));
  }
}

const SIZES = [1000, 100_000, 1_000_000];
/** As many hits as the window asks for. */
const PAGE = 20;
/** Each with the fewest hits that it must have. */
const SEARCHES = {
  "a rare word": [RARE, 1],
  "a common word": ["the", PAGE],
  "two letters": ["co", PAGE],
  "three letters": ["con", PAGE],
  "four letters": ["conm", PAGE],
  "a phrase": [`"${VOCABULARY[60]} ${VOCABULARY[90]}"`, 0],
  "a miss": ["quixotry", 0],
};
const MEMORY = { text: "at most 150 MB more", holds: (figure, base) => figure <= base + 150 };
const IMPORT = { text: "at most 10 s", holds: (figure) => figure <= 10 };

const count = (size) => size.toLocaleString("en");

/** Runs `bobbin` to its end. The kernel keeps the peak of its memory, which is read until it is gone. */
async function timed(computer, ...args) {
  const [startedAt, program] = [performance.now(), computer.start(args)];
  let memory = 0;
  const watch = setInterval(() => {
    const peak = readFileSync(`/proc/${program.child.pid}/status`, "utf8").match(/^VmHWM:\s+(\d+)/m);
    if (peak) memory = (peak[1] * 1024) / 1e6;
  }, 5);
  program.child.once("exit", () => clearInterval(watch));
  const { code, stdout, stderr } = await program.ended;
  assert.equal(code, 0, stderr);
  return { ms: performance.now() - startedAt, memory, stdout };
}

async function importing(computer, file, size) {
  const { stdout, ...done } = await timed(computer, "thread", "import", file, "--json");
  assert.equal(JSON.parse(stdout).messages, size);
  return done;
}

/** The home is left with the history in it. */
async function transfers(computer, file, size) {
  const [out, fresh] = ["export", "fresh"].map((name) => join(computer.userHome, name));
  const other = new Computer(computer.scope);
  const empty = ({ home }) => rmSync(home, { recursive: true, force: true });
  const exporting = (format) => async () => {
    const { ms, memory } = await timed(computer, "thread", "export", "--all", "--format", format, "--out", out);
    return { ms, memory };
  };
  cpSync(computer.home, fresh, { recursive: true });
  const works = {
    "Import from ChatGPT": () => {
      empty(computer);
      cpSync(fresh, computer.home, { recursive: true });
      return importing(computer, file, size);
    },
    "Export as Markdown": exporting("md"),
    "Export as HTML": exporting("html"),
    "Export as an archive": exporting("bobbin"),
    "Import an archive": () => importing(other, out, size).finally(() => empty(other)),
  };
  const done = {};
  for (const [name, work] of Object.entries(works)) {
    // Or it would wait for the disk to take what the one before has written.
    const rested = () => (execFileSync("sync"), work());
    [done[name]] = await medians({ repeats: size < SIZES.at(-1) ? 3 : 1 }, [rested]);
  }
  return done;
}

/** The longest that a short answer takes in another process, for as long as `work` does. */
async function longestTurn(setting, work) {
  const chat = Chat.ofBobbin(setting);
  await chat.turn();
  let [longest, isDone] = [0, false];
  const working = work().finally(() => (isDone = true));
  while (!isDone) {
    const { sentAt, answeredAt } = await chat.turn();
    longest = Math.max(longest, answeredAt - sentAt);
  }
  await chat.leave();
  return { longest, ...(await working) };
}

function transferRows(homes) {
  return Object.keys(homes[0].done).flatMap((name) => {
    const [small, middle, large] = homes.map(({ done }) => done[name]);
    const time = (index, { ms }) => ({ work: `${name}, ${count(SIZES[index])}`, unit: "s", figure: ms / 1000 });
    return [
      time(0, small),
      { ...time(1, middle), target: name.startsWith("Import") ? IMPORT : undefined },
      { ...time(2, large), baseline: [count(SIZES[1]), middle.ms / 1000], target: atMost(12) },
      { work: "… peak memory", unit: "MB", figure: large.memory, baseline: ["1,000", small.memory], target: MEMORY },
    ];
  });
}

async function searchRows(homes) {
  const rows = [];
  for (const [name, [typed, least]] of Object.entries(SEARCHES)) {
    const search = async ({ computer }) => {
      const { ms, stdout } = await timed(computer, "thread", "search", typed, "--limit", `${PAGE}`, "--json");
      assert.ok(JSON.parse(stdout).length >= least, `${typed} has too few hits`);
      return ms;
    };
    const [small, middle, large] = await medians(
      { repeats: 9, warmUps: 1 },
      homes.map((home) => () => search(home)),
    );
    const row = (index, figure) => ({ work: `Search for ${name}, ${count(SIZES[index])}`, unit: "ms", figure });
    rows.push(
      { ...row(1, middle), baseline: [count(SIZES[0]), small], target: within(30) },
      { ...row(2, large), baseline: [count(SIZES[1]), middle], target: atMost(3) },
    );
  }
  return rows;
}

async function chatRows(part, [, middle, large]) {
  const empty = await ready(part);
  const { longest } = await longestTurn(empty, () => importing(empty.computer, middle.file, middle.size));
  const rows = [{ work: "Longest answer while 100,000 are imported", figure: longest, target: within(500) }];
  for (const home of [middle, large]) {
    const [{ thread_id }] = await home.computer.json("thread", "search", RARE);
    const erase = () => timed(home.computer, "thread", "delete", thread_id, "--forever", "--yes");
    const { ms, longest } = await longestTurn(home, erase);
    rows.push(
      { work: `Erase a thread of 50 among ${count(home.size)}`, figure: ms },
      { work: "… longest answer meanwhile", figure: longest, target: within(500) },
    );
  }
  return rows.map((row) => ({ ...row, unit: "ms" }));
}

export async function measure(part) {
  const homes = [];
  for (const size of SIZES) {
    const setting = await ready(part);
    const file = join(setting.computer.userHome, "conversations.json");
    writeCorpus(file, size);
    homes.push({ ...setting, size, file, done: await transfers(setting.computer, file, size) });
  }
  return [...(await searchRows(homes)), ...transferRows(homes), ...(await chatRows(part, homes))];
}
