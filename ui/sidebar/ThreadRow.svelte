<script lang="ts">
  import Ellipsis from "@lucide/svelte/icons/ellipsis";
  import Hand from "@lucide/svelte/icons/hand";
  import LoaderCircle from "@lucide/svelte/icons/loader-circle";
  import { tick } from "svelte";
  import type { Thread } from "../api/types";
  import { navigation } from "../app/navigation.svelte";
  import { focus } from "../kit/focus";
  import Menu from "../kit/Menu.svelte";
  import RenameInput from "../kit/RenameInput.svelte";
  import { rename, threadMenu, trash } from "../thread/actions";

  let { thread, tabindex }: { thread: Thread; tabindex: number } = $props();
  let row = $state<HTMLElement>();
  let menuAnchor = $state<HTMLElement>();
  let renaming = $state(false);

  const isOpen = $derived(navigation.thread === thread.id);

  function showMenu(event: Event): void {
    event.preventDefault();
    menuAnchor = row;
  }

  function onkeydown(event: KeyboardEvent): void {
    if (event.key === "F2") renaming = true;
    if (event.key === "Delete" && !event.repeat) void trash([thread]);
  }

  async function renamed(title?: string): Promise<void> {
    renaming = false;
    await tick();
    if (document.activeElement === document.body) focus(row);
    if (title) await rename(thread, title);
  }
</script>

<div class={["thread", { "has-menu": menuAnchor }]}>
  {#if renaming}
    <RenameInput label="Title" name={thread.title} ondone={renamed} />
  {:else}
    <button
      bind:this={row}
      class="item"
      data-thread={thread.id}
      {tabindex}
      aria-current={isOpen ? "page" : undefined}
      title={thread.title}
      onclick={() => navigation.openThread(thread.id)}
      oncontextmenu={showMenu}
      {onkeydown}
    >
      <span class="ellipsis" dir="auto">{thread.title}</span>
      <span class="mark">
        {#if thread.live === "requires_action"}
          <Hand size={16} color="var(--warn)" role="img" aria-label="Waiting for you" />
        {:else if thread.live}
          <LoaderCircle size={15} color="var(--accent)" role="img" aria-label="Running" />
        {:else if thread.unread && !isOpen}
          <span class="unread" role="img" aria-label="Unread"></span>
        {/if}
      </span>
    </button>
    <button
      class="more icon-button"
      aria-label="Actions for {thread.title}"
      aria-haspopup="menu"
      {tabindex}
      onclick={showMenu}
    >
      <Ellipsis size={16} />
    </button>
  {/if}
</div>
{#if menuAnchor}
  <Menu
    anchor={menuAnchor}
    label="Thread"
    items={threadMenu(thread, () => (renaming = true))}
    onclose={() => (menuAnchor = undefined)}
  />
{/if}

<style>
  .thread {
    position: relative;
    display: flex;
    align-items: center;
    block-size: 34px;
  }

  .mark {
    display: grid;
    flex: none;
    place-items: center;
    inline-size: 16px;
    margin-inline-start: auto;
  }

  .unread {
    inline-size: 7px;
    block-size: 7px;
    border-radius: 50%;
    background: var(--accent);
  }

  .more {
    position: absolute;
    inset-inline-end: 4px;
    opacity: 0;
  }

  .thread:is(:hover, .has-menu) .more,
  .more:focus-visible {
    opacity: 1;
  }

  .thread:is(:hover, .has-menu, :has(.more:focus-visible)) .mark {
    opacity: 0;
  }
</style>
