import "@fontsource-variable/inter/wght.css";
import "@fontsource-variable/inter/wght-italic.css";
import "@fontsource-variable/jetbrains-mono/wght.css";
import "./style/tokens.css";
import "./style/base.css";
import "./style/controls.css";
import "./markdown/markdown.css";

import { mount } from "svelte";
import { failureOf } from "./api/call";
import type { Start } from "./api/types";
import { listenForUpdates, onUpdate } from "./api/updates";
import App from "./app/App.svelte";
import { later } from "./app/later.svelte";
import { navigation } from "./app/navigation.svelte";
import { preferences } from "./app/preferences.svelte";
import { setup } from "./app/setup.svelte";
import StartFailure from "./app/StartFailure.svelte";
import { toasts } from "./kit/toasts.svelte";

/** The host asks for it before this script has loaded. */
declare const starting: Promise<Start>;

// A command that fails with no place of its own to say so is still never silent.
addEventListener("unhandledrejection", (event) => toasts.fail(failureOf(event.reason)));

onUpdate((update) => update.kind === "trouble" && toasts.fail(update.failure));
onUpdate(
  (update) =>
    update.kind === "run" &&
    (update.event.type === "tools_unavailable" || update.event.type === "images_unseen") &&
    toasts.fail(update.event.error),
);

/** The first screen was read before the page listened for updates. */
function catchUp(): void {
  void setup.refresh();
  if (navigation.place.page === "thread") void navigation.place.open.refresh();
}

try {
  // Without its fonts, a screen would be laid out twice, and once in fonts that have to be searched for.
  const font = (name: string) => document.fonts.load(`1em "${name} Variable"`).catch(() => []);
  const [start] = await Promise.all([starting, font("Inter")]);
  setup.start(start.setup, start.home);
  preferences.start(start.preferences);
  navigation.start(start);
  mount(App, { target: document.body });
  if (setup.isFirstRun) void later.loadPages();
  void later.load(Promise.all([listenForUpdates(), font("JetBrains Mono")])).then(catchUp);
} catch (error) {
  mount(StartFailure, { target: document.body, props: { failure: failureOf(error) } });
}
