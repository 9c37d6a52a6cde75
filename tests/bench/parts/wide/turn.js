// Runs in the window, for the topics that time them.

import { addThread } from "../../../support/history.js";
import { say } from "../../../support/model-server.js";
import { Key } from "../../../support/window.js";
import { timed } from "../../stopwatch.js";

let answers = 0;

/** From Enter until the answer is painted, with these replies of the model before it. */
export async function timedAnswer(window, model, replies) {
  const answer = `That makes ${++answers} answers.`;
  model.will(...replies, say(answer));
  await window.type("Message", "Go on.");
  return timed(window, () => window.press(Key.ENTER), "article:last-of-type .markdown", answer);
}

/** A short thread that works in this folder. */
export async function addThreadIn(computer, folder, title) {
  const id = addThread(computer, { title, messages: 2 });
  await computer.bobbin("thread", "edit", id, "--folder", folder);
  return id;
}
