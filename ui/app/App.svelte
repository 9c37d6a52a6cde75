<script lang="ts">
  import { call } from "../api/call";
  import { onUpdate } from "../api/updates";
  import { keepFocus } from "../kit/focus";
  import Toasts from "../kit/Toasts.svelte";
  import { isShortcut } from "../kit/keys";
  import { overlay } from "../kit/overlay.svelte";
  import { painted } from "../kit/pace.svelte";
  import { forgetTyping, undoOnKey } from "../kit/typing-history";
  import Sidebar from "../sidebar/Sidebar.svelte";
  import NewThread from "../thread/NewThread.svelte";
  import ThreadPage from "../thread/ThreadPage.svelte";
  import { later } from "./later.svelte";
  import { navigation } from "./navigation.svelte";
  import { preferences } from "./preferences.svelte";
  import { setup } from "./setup.svelte";
  import Shortcuts from "./Shortcuts.svelte";

  const place = $derived(navigation.place);

  $effect(() => {
    void place;
    return () => void painted().then(forgetTyping);
  });

  const shortcuts: Record<string, () => void> = {
    k: () => void later.showPalette(),
    f: () => (place.page === "thread" ? place.open.finding++ : void later.showPalette()),
    n: () => navigation.go({ page: "new" }),
    ",": () => navigation.go({ page: "settings" }),
    "+": () => preferences.stepZoom(1),
    "=": () => preferences.stepZoom(1),
    "-": () => preferences.stepZoom(-1),
    "/": () => overlay.show(Shortcuts, {}),
    q: () => void call("close_window"),
    "0": () => preferences.change({ zoom: 1 }),
  };

  $effect(() =>
    onUpdate((update) => {
      if (update.kind !== "summoned") return;
      if (update.thread) void navigation.openThread(update.thread);
      else navigation.go({ page: "new" });
    }),
  );

  function onkeydown(event: KeyboardEvent): void {
    if (event.key === "Escape") navigation.drawerOpen = false;
    undoOnKey(event);
    const shortcut = Object.entries(shortcuts).find(([key]) => isShortcut(event, key));
    if (!shortcut) return;
    event.preventDefault();
    shortcut[1]();
  }

  /** The page never navigates: every link goes to the engine, which opens only web and mail addresses. */
  function openLink(event: MouseEvent): void {
    const url = event.target instanceof Element && event.target.closest("a")?.getAttribute("href");
    if (!url || event.button > 1) return;
    event.preventDefault();
    void call("open_link", { url });
  }

  /** The browser's own menu is only of use on text: to copy it, or to correct its spelling. */
  function oncontextmenu(event: MouseEvent): void {
    const onText = event.target instanceof Element && event.target.closest("input, textarea, a, img");
    if (!onText && getSelection()?.isCollapsed) event.preventDefault();
  }
</script>

<svelte:window {onkeydown} onclick={openLink} onauxclick={openLink} {oncontextmenu} />

<svelte:body {@attach keepFocus} />

<div class="app">
  <Sidebar />
  <main>
    {#if place.page === "thread"}
      {#key place.open}
        <ThreadPage open={place.open} />
      {/key}
    {:else if place.page !== "new" || setup.isFirstRun}
      {#if later.Pages}<later.Pages {place} />{/if}
    {:else}
      {#key place}
        <NewThread {...place.page === "new" ? place : {}} />
      {/key}
    {/if}
  </main>
  <Toasts />
  {#each overlay.shown ? [overlay.shown] : [] as shown (shown)}<shown.Dialog {...shown.props} />{/each}
</div>

<style>
  .app {
    display: flex;
    block-size: 100%;
  }

  main {
    display: flex;
    flex: 1;
    min-inline-size: 0;
  }
</style>
