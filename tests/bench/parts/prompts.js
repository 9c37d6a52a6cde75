import assert from "node:assert/strict";
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { ready } from "../../support/computer.js";
import { addThread } from "../../support/history.js";
import { Chat, SDK } from "../chat.js";
import { atMost, faster } from "../report.js";
import { medians } from "../sampling.js";

export const title = "Building the prompt";

const ROUNDS = { repeats: 61, warmUps: 1 };
const NEWEST = ["--last-messages", "200"];
/** Holds about 200 of the history's messages. */
const WINDOW = ["--context-window", "32000"];

async function chatInThread(part, messages, agent) {
  const setting = await ready(part, { agent });
  const thread = addThread(setting.computer, { title: "Long", messages });
  return { ...setting, thread, chat: Chat.ofBobbin(setting, "--thread", thread) };
}

/** Milliseconds until the whole request has arrived, which has to hold between `least` and `most` messages. */
async function sendToRequest(chat, least, most) {
  const { sentAt, calls } = await chat.turn();
  const { length } = calls[0].body.messages.filter(({ role }) => role !== "system");
  assert.ok(length >= least && length <= most, `${length} messages were sent`);
  return calls[0].at - sentAt;
}

async function newestMessages(part) {
  const setting = await chatInThread(part, 100_000, NEWEST);
  const { messages } = await setting.computer.json("thread", "show", setting.thread);
  const history = join(setting.computer.folder, "history.json");
  writeFileSync(history, JSON.stringify(messages.map(({ role, text }) => ({ role, content: text }))));
  const chats = [setting.chat, Chat.ofSdk(setting, "--history", history, ...NEWEST)];
  const [figure, base] = await medians(
    ROUNDS,
    chats.map((chat) => () => sendToRequest(chat, 199, 201)),
  );
  return { work: "Send to request, newest 200 of 100,000", figure, baseline: [SDK, base], target: faster(2) };
}

async function overflowing(part) {
  const threads = [await chatInThread(part, 100_000, WINDOW), await chatInThread(part, 1000, WINDOW)];
  const findCut = ({ computer, chat }) => {
    // A remembered cut would spare the search, which is where length could cost.
    computer.sql("UPDATE branches SET context_view = NULL");
    return sendToRequest(chat, 50, 500);
  };
  const [figure, base] = await medians(
    ROUNDS,
    threads.map((thread) => () => findCut(thread)),
  );
  const work = "Send to request, 100,000 messages that overflow the window";
  return { work, figure, baseline: ["1,000 that do", base], target: atMost(1.2) };
}

export async function measure(part) {
  return [await newestMessages(part), await overflowing(part)].map((row) => ({ ...row, unit: "ms" }));
}
