// The host reloads a page that a preview has frozen. Session storage, which is held in memory outside the page's
// process, tells the new page which preview that was, so that it is not started again unasked.

import { call } from "../api/call";

const read = (name: string): number[] => JSON.parse(sessionStorage.getItem(name) ?? "[]");
const write = (name: string, marks: number[]) => sessionStorage.setItem(name, JSON.stringify(marks));

const frozen = [...read("frozen previews"), ...read("running previews")];
const running: number[] = [];
write("frozen previews", frozen);
write("running previews", []);
addEventListener("pagehide", () => write("running previews", []));

function markOf(source: string): number {
  let mark = 0;
  for (let index = 0; index < source.length; index++) mark = (Math.imul(mark, 31) + source.charCodeAt(index)) | 0;
  return mark;
}

export function hasFrozen(source: string): boolean {
  return frozen.includes(markOf(source));
}

let told: Promise<unknown> = Promise.resolve();

/** One at a time, since commands can overtake each other. */
function tell(): Promise<unknown> {
  write("running previews", running);
  const send = () => call("watch_preview", { running: running.length > 0 });
  return (told = told.then(send, send));
}

/** Does `work` while the host watches the page. */
export async function watched(source: string, work: () => Promise<void>): Promise<void> {
  const mark = markOf(source);
  running.push(mark);
  try {
    await tell();
    await work();
  } finally {
    running.splice(running.indexOf(mark), 1);
    await tell();
  }
}
