import assert from "node:assert/strict";
import { test } from "node:test";
import { fresh } from "../support/computer.js";
import { chat, writeExport } from "../support/exports.js";
import { finish, forever, gate, say, stream, text } from "../support/model-server.js";
import { ask, halfway, refusal, said } from "../support/terminal.js";
import { eventually, until } from "../support/wait.js";
import { startDisplay, Window } from "../support/window.js";
import { assertGoesOn, assertNothingIsStuck, assertShownIsSaved } from "./support/aftermath.js";
import { mountDisk, NO_DISK, TIME_CAP } from "./support/confinement.js";
import { assertSound } from "./support/integrity.js";
import { IS_LONG, times } from "./support/plan.js";

const OPTIONS = { ...TIME_CAP, skip: NO_DISK };
const OLD = ["user: Old question", "assistant: Old answer."];
const NO_SPACE = /space/;
const READ_ONLY = /read-only|permission|cannot be written/i;
const LONG_ANSWER = times(100, () => text("word ".repeat(2000)));

async function emptyDisk(t, { withDisplay } = {}) {
  const { computer, model } = await fresh(t);
  if (withDisplay) await startDisplay(computer);
  const disk = await mountDisk(computer);
  async function setUp() {
    await computer.bobbin("provider", "add", "local", "--url", model.url, "--retries", "0");
    await computer.bobbin("agent", "add", "Helper", "--provider", "local", "--model", "test-model");
    await computer.bobbin("settings", "--model-titles", "false");
    model.will(say("Old answer."));
    return (await ask(computer, "Old question")).thread;
  }
  return { computer, model, disk, setUp };
}

async function usedDisk(t, options) {
  const place = await emptyDisk(t, options);
  return { ...place, thread: await place.setUp() };
}

async function assertRecovers({ computer, model, thread }) {
  assert.deepEqual(said(await computer.json("thread", "show", thread)).slice(0, 2), OLD);
  assertSound(computer);
  assertNothingIsStuck(computer);
  await assertGoesOn(computer, model, thread);
}

for (const [what, spoil, mend, advice] of [
  ["a full disk", "fill", "makeRoom", NO_SPACE],
  ["a read-only home", "protect", "unprotect", READ_ONLY],
]) {
  test(`${what} at the first start is named, and a later start works`, OPTIONS, async (t) => {
    const place = await emptyDisk(t);
    place.disk[spoil]();
    assert.match(await refusal(place.computer, ["thread", "list"]), advice);
    place.disk[mend]();
    await assertRecovers({ ...place, thread: await place.setUp() });
  });

  test(`${what} refuses a message before anything is sent, and keeps the old ones`, OPTIONS, async (t) => {
    const place = await usedDisk(t);
    const { computer, model, disk, thread } = place;
    disk[spoil]();
    assert.match(await refusal(computer, ["ask", "--thread", thread, "More"]), advice);
    assert.equal(model.calls.length, 1);
    disk[mend]();
    assert.deepEqual(said(await computer.newestThread()), OLD);
    await assertRecovers(place);
  });

  test(`the window names ${what} at its start`, OPTIONS, async (t) => {
    const place = await usedDisk(t, { withDisplay: true });
    place.disk[spoil]();
    const window = await Window.open(place.computer);
    assert.match(await until(async () => (await window.texts("[role=alert]")).join()), advice);
    await window.kill();
    place.disk[mend]();
    await assertRecovers(place);
  });
}

test("wherever in a run the disk fills, all that was shown is saved", { skip: NO_DISK }, async (t) => {
  const place = await usedDisk(t);
  const { computer, model, disk } = place;
  model.otherwise = stream(...LONG_ANSWER, finish());
  for (const pages of IS_LONG ? times(40, (n) => 4 + n * 6) : [10, 30, 60, 200]) {
    disk.fill(pages * 4096);
    const { code, events, stdout, stderr } = await computer.run(["ask", "--json", "More"]);
    assert.equal(code, 1, `${pages} pages: ${stderr}`);
    assert.match(stdout + stderr, NO_SPACE, `${pages} pages`);
    disk.makeRoom();
    assertShownIsSaved(events, await computer.newestThread());
    await assertRecovers(place);
  }
});

test("a run whose disk has not even room to record the failure still ends, and says why", OPTIONS, async (t) => {
  const place = await usedDisk(t);
  const { computer, model, disk, thread } = place;
  const filled = gate();
  const rest = [filled, ...LONG_ANSWER, forever];
  const { program } = await halfway(computer, model, { args: ["--thread", thread, "More"], rest });
  disk.fill();
  filled.open();
  const { code, events, stdout, stderr } = await program.ended;
  assert.equal(code, 1);
  assert.match(stdout + stderr, NO_SPACE);
  disk.makeRoom();
  assertShownIsSaved(events, await computer.newestThread());
  await assertRecovers(place);
});

test("an import that fills the disk says so, and is finished once there is room", OPTIONS, async (t) => {
  const place = await usedDisk(t);
  const { computer, disk } = place;
  const texts = times(50, (n) => `Message ${n}. ${"word ".repeat(100)}`);
  const file = writeExport(
    computer,
    times(100, (n) => chat(`Chat ${n}`, texts)),
  );
  disk.fill(2 << 20);
  const { code, stderr } = await computer.run(["thread", "import", file]);
  assert.equal(code, 1);
  assert.match(stderr, NO_SPACE);
  disk.makeRoom();
  await computer.bobbin("thread", "import", file);
  assert.equal(computer.sql("SELECT count(*) FROM messages"), "5002");
  await assertRecovers(place);
});

test("an erase without room to finish leaves the other threads usable, and is finished later", OPTIONS, async (t) => {
  const place = await usedDisk(t);
  const { computer, model, disk, thread } = place;
  model.will(stream(...LONG_ANSWER, finish()), say("The quokkasecret."));
  await ask(computer, "Take up room");
  const doomed = (await ask(computer, "Tell")).thread;
  const holders = () => computer.exec("sh", ["-c", 'grep -rl quokkasecret "$0" || true', computer.home]);
  assert.notEqual(holders(), "");
  disk.fill(512 << 10);
  const { code, stderr } = await computer.run(["thread", "delete", doomed, "--forever", "--yes"]);
  if (code === 0) assert.equal(holders(), "");
  else assert.match(stderr, NO_SPACE);
  assert.deepEqual(said(await computer.json("thread", "show", thread)), OLD);
  disk.makeRoom();
  await assertRecovers(place);
  assert.equal(holders(), "");
});

test("the window says that the disk is full, and goes on without a restart once there is room", OPTIONS, async (t) => {
  const { computer, model, disk, thread } = await usedDisk(t, { withDisplay: true });
  const window = await Window.open(computer, { args: ["--thread", thread] });
  const filled = gate();
  model.will(stream(text("Half an answer. "), filled, ...LONG_ANSWER, forever), say("Room again."));
  await window.send("More");
  await window.sees("Half an answer.");
  disk.fill();
  filled.open();
  await window.sees("space");
  disk.makeRoom();
  await window.send("And now?");
  await window.sees("Room again.");
  const saved = said(await computer.newestThread());
  assert.deepEqual(saved.slice(0, 3), [...OLD, "user: More"]);
  assert.match(saved[3], /^assistant: Half an answer\./);
  assertSound(computer);
});

test("a message that a full disk refuses stays in the box, and is sent once there is room", OPTIONS, async (t) => {
  const { computer, model, disk, thread } = await usedDisk(t, { withDisplay: true });
  const window = await Window.open(computer, { args: ["--thread", thread] });
  await window.sees("Old answer.");
  disk.fill();
  await window.send("My draft");
  await window.sees("space");
  await eventually(async () => assert.equal(await window.value("Message"), "My draft"));
  assert.equal(model.calls.length, 1);
  disk.makeRoom();
  model.will(say("Room again."));
  await window.click("Send");
  await window.sees("Room again.");
  assert.deepEqual(said(await computer.newestThread()).slice(0, 3), [...OLD, "user: My draft"]);
  assertSound(computer);
});
