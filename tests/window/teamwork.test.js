import assert from "node:assert/strict";
import { test } from "node:test";

import { call, finish, gate, refuse, say, stream, text } from "../support/model-server.js";
import { addAgent, calls, folderWith, giving, scripts } from "../support/tools.js";
import { eventually, until } from "../support/wait.js";
import { Key, readyWindow, Window } from "../support/window.js";

const withAgents = (t, agents, flags) =>
  readyWindow(t, {
    ...flags,
    before: async (computer) => {
      for (const [name, ...own] of agents) await addAgent(computer, name, ...own);
    },
  });

test("a handoff shows in the thread, and one click goes back", async (t) => {
  const { model, window } = await withAgents(t, [["Editor"]]);
  await window.click("Agents");
  await window.choose("Works with Editor", "Can take over");
  await window.sees("Saved");
  await window.click("Start a thread");
  model.will(calls(["transfer_to_editor"]), say("Edited."));
  await window.send("Fix it");
  await window.sees("Edited.");
  await window.sees("Handed over to");
  await window.find("button", "Agent: Editor");
  await window.click("Back to Helper");
  await window.find("button", "Agent: Helper");
});

test("a consultation streams in its card, and its approval outlasts a restart", async (t) => {
  const { computer, model, window } = await withAgents(t, [
    ["Expert", ...giving("write_file")],
    ["Lead", "--consult", "Expert"],
  ]);
  const rest = gate();
  const write = stream(
    text("Let me "),
    text("**write**"),
    rest,
    call(0, "c0", "write_file", '{"path":"a.txt","content":"x"}'),
    finish("tool_calls"),
  );
  scripts(model, {
    lead: [calls(["ask_expert", { input: "Save it" }]), say("All done.")],
    expert: [write, say("Saved it.")],
  });
  await window.send("@Lead go");
  await window.sees("write", "[aria-label=Consultation] strong");
  rest.open();
  await window.sees("Expert wants to create", "[aria-label=Consultation]");
  await window.kill();

  const again = await Window.open(computer);
  await again.click("Allow");
  await again.sees("All done.");
  await again.click("Asked expert: Save it");
  await again.sees("Saved it.", "[aria-label=Consultation]");
});

test("several agents answer side by side, and the thread goes on from the one that is picked", async (t) => {
  const { model, window } = await withAgents(t, [["Ann"], ["Bob"]]);
  const rest = gate();
  scripts(model, {
    ann: [stream(text("Ann says"), rest, finish())],
    bob: [stream(text("Bob says"), rest, text(" so"), finish()), say("Bob again")],
  });
  await window.type("Message", "@an");
  await window.sees("Ann", "[role=option]");
  await window.press(Key.ENTER, "@Bob which?");
  await window.sees("Side by side");
  await window.press(Key.ENTER);
  await eventually(async () => assert.deepEqual(await window.texts(".answer .markdown"), ["Ann says", "Bob says"]));
  rest.open();
  await window.sees("Bob says so");
  await window.sees("36 tokens");
  await window.click("Go on from here, with Bob");
  await window.sees("2 / 2");
  await window.send("More");
  await window.sees("Bob again");
  assert.deepEqual(model.prompt().slice(1), ["assistant: Bob says so", "user: More"]);
});

test("the run panel shows the timeline, the events and the request that the server received", async (t) => {
  const { model, window } = await readyWindow(t, { agent: giving("current_time"), provider: ["--retries", "1"] });
  await window.click("Settings");
  await window.type("About me", "I sail.");
  await window.click("Add a prompt");
  await window.type("Name of the prompt", "time");
  await window.type("Text of the prompt", "What time is it?");
  await window.click("New thread");
  await window.click("For this message only");
  await window.type("Extra instructions", "In French.");
  await window.click("Done");
  await window.type("Message", "/ti");
  await window.sees("What time is it?", "[role=option]");
  await window.press(Key.ENTER);
  model.will(refuse(503, "Busy"), calls(["current_time"]), say("Midi."));
  await window.click("Send");
  await window.sees("Midi.");
  assert.match(model.prompt().join(), /I sail\.[^]*In French\.,user: What time is it\?/);

  await window.click("Run panel");
  await window.sees("Completed", "aside");
  assert.deepEqual(await window.texts("[aria-label=Timeline] .ellipsis"), [
    "Helper · model",
    "Helper · retry",
    "current_time",
    "Helper · model",
  ]);
  await window.sees("In French.", "aside");
  await window.click("Show the request");
  await window.click("Lay it out for reading");
  assert.deepEqual(await window.texts("dialog .plain"), [model.calls[2].bytes.toString()]);
  await window.click("Close");
  await window.click("Events");
  await window.sees("tool_output", "[aria-label=Events]");
  await window.click("Show the provider's own events");
  await window.sees('"content":"Midi."', "dialog");
  await window.click("Close");

  await window.click("Settings");
  await window.click("Show the usage");
  await window.sees("36 tokens", "[aria-label='By agent']");
});

test("guardrails are set on the agent's page, and the thread says which acted", async (t) => {
  const { computer, model, window } = await readyWindow(t);
  await computer.bobbin("settings", "--model-titles", "true");
  await window.click("Agents");
  await window.click("Guardrails");
  await window.click("Card numbers");
  await window.sees("Saved");
  await window.click("Start a thread");
  model.otherwise = say("Paid.");
  await window.send("Use 4111 1111 1111 1111");
  await window.sees("Paid.");
  await window.sees("The guardrail “card numbers” redacted this message");
  await window.send("Thanks");
  await until(() => model.calls.length > 1);
  assert.doesNotMatch(model.calls.map(({ bytes }) => bytes).join(), /4111/);
});

test("agents come from templates and files, and have skills and notes", async (t) => {
  const { computer, window } = await readyWindow(t);
  const { path } = folderWith(computer, { "SKILL.md": "---\nname: knots\ndescription: Ties.\n---\nBowline." });
  await window.click("Agents");
  await window.click("New agent");
  await window.click("Editor");
  await window.sees("Editor", "h1");
  await window.click("Skills");
  await window.click("Add a skill…");
  await window.answerDialog("Choose a folder", () => window.has("knots"), path);
  await window.click("Memory");
  await window.click("Keep notes from thread to thread");
  await window.type("New note", "Likes tea", Key.ENTER);
  await window.sees("1 note");
  await window.click("Agent actions");
  await window.click("Export…");
  await window.answerDialog("Export the agent", () => window.shows("Exported"), `${path}/e.md`);
  await window.click("New agent");
  await window.click("Import from a file…");
  await window.answerDialog("Import an agent", () => window.shows("Editor 2", "h1"), `${path}/e.md`);
  await window.click("Trust it");
  await eventually(async () => {
    const { skills, memory, is_trusted } = await computer.json("agent", "show", "Editor 2");
    assert.deepEqual([skills, memory, is_trusted], [["knots"], true, true]);
  });
});
