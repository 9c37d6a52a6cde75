import "@fontsource-variable/inter/wght.css";
import "@fontsource-variable/inter/wght-italic.css";
import "@fontsource-variable/jetbrains-mono/wght.css";
import "./style/tokens.css";
import "./style/base.css";
import "./style/controls.css";
import "./markdown/markdown.css";

import { mount } from "svelte";
import { call, failureOf } from "./api/call";
import { listenForUpdates, onUpdate } from "./api/updates";
import App from "./app/App.svelte";
import { navigation } from "./app/navigation.svelte";
import { preferences } from "./app/preferences.svelte";
import { setup } from "./app/setup.svelte";
import StartFailure from "./app/StartFailure.svelte";
import { when } from "./kit/format";
import { toasts } from "./kit/toasts.svelte";

// A command that fails with no place of its own to say so is still never silent.
addEventListener("unhandledrejection", (event) => toasts.fail(failureOf(event.reason)));

onUpdate((update) => update.kind === "trouble" && toasts.fail(update.failure));
onUpdate(
  (update) =>
    update.kind === "run" &&
    (update.event.type === "tools_unavailable" || update.event.type === "images_unseen") &&
    toasts.fail(update.event.error),
);

try {
  const starting = Promise.all([call("start"), listenForUpdates()]);
  // Without the fonts, the first screen would be laid out twice, and once in fonts that have to be searched for.
  const fonts = ["Inter Variable", "JetBrains Mono Variable"].map((name) => document.fonts.load(`1em "${name}"`));

  const [start] = await starting;
  setup.start(start.setup, start.home);
  preferences.start(start.preferences);
  const opening = navigation.start(start.asked_thread, start.preferences.thread);
  // The first date to be formatted loads the locale, which can happen while the engine answers.
  when(Date.now());
  await opening;
  await Promise.allSettled(fonts);
  mount(App, { target: document.body });
} catch (error) {
  mount(StartFailure, { target: document.body, props: { failure: failureOf(error) } });
}
