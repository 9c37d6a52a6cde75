<script lang="ts">
  import { untrack } from "svelte";

  import type { Shelf, Thread, ThreadId } from "../api/types";
  import { onUpdate } from "../api/updates";
  import { navigation } from "../app/navigation.svelte";
  import { setup } from "../app/setup.svelte";
  import { day } from "../kit/format";
  import type { MenuItem } from "../kit/menu";
  import { overlay } from "../kit/overlay.svelte";
  import Problem from "../kit/Problem.svelte";
  import { threadsAfter, ThreadShelf } from "../sidebar/shelf.svelte";
  import { bulkMenu, restore } from "../thread/actions";
  import EraseDialog from "./EraseDialog.svelte";

  let { shelf, empty }: { shelf: Shelf; empty: string } = $props();

  /** In one reply, many more would block the window. */
  const AT_ONCE = 2500;

  const list = new ThreadShelf(untrack(() => shelf));
  /** Replaced whole: a signal for each of 20,000 ids would block the window. */
  let ticked = $state.raw<ReadonlySet<ThreadId>>(new Set());
  /** What "select all" has ticked beyond the rows that are loaded. */
  let unloaded = $state.raw<Thread[]>([]);
  let lastTicked = 0;
  let askings = 0;
  /** The selection ends when an action has changed threads, and so outlasts a dialog that is cancelled. */
  let isActedOn = false;

  const threads = $derived(list.threads ?? []);
  const loaded = $derived(new Set(threads.map(({ id }) => id)));
  const chosen = $derived(
    [...threads, ...unloaded.filter(({ id }) => !loaded.has(id))].filter(({ id }) => ticked.has(id)),
  );

  $effect(() =>
    onUpdate((update) => {
      list.take(update);
      if (isActedOn && (update.kind === "thread" || update.kind === "everything")) void tickAll(false);
    }),
  );

  function tick(index: number, { shiftKey, currentTarget }: MouseEvent & { currentTarget: HTMLInputElement }): void {
    const from = shiftKey ? lastTicked : index;
    const range = threads.slice(Math.min(from, index), Math.max(from, index) + 1).map(({ id }) => id);
    ticked = new Set(currentTarget.checked ? [...ticked, ...range] : [...ticked].filter((id) => !range.includes(id)));
    [lastTicked, isActedOn] = [index, false];
  }

  async function tickAll(on: boolean): Promise<void> {
    isActedOn = false;
    const asking = ++askings;
    const all: Thread[] = [];
    for (let hasMore = on && list.hasMore; hasMore;) {
      const page = await threadsAfter(shelf, all, AT_ONCE);
      if (asking !== askings) return;
      all.push(...page);
      hasMore = page.length === AT_ONCE;
    }
    [unloaded, ticked] = [all, new Set(on ? [...all, ...threads].map(({ id }) => id) : [])];
  }

  function actions(threads: Thread[]): MenuItem[] {
    if (shelf !== "trash") return bulkMenu(threads);
    return [
      { label: "Restore", action: () => restore(threads.map(({ id }) => id)) },
      { label: "Delete forever…", action: () => overlay.show(EraseDialog, { threads }) },
    ];
  }

  function act({ action }: MenuItem): void {
    isActedOn = true;
    action();
  }
</script>

{#if list.failure}<Problem failure={list.failure} />{/if}
<div class="card">
  {#if threads.length > 0}
    <div class="bar card-row wrap">
      <label class="grow row muted">
        <input
          type="checkbox"
          aria-label="Select all"
          indeterminate={chosen.length > 0 && chosen.length < threads.length}
          bind:checked={() => chosen.length >= threads.length, tickAll}
        />
        {chosen.length > 0 ? `${chosen.length} selected` : "Select all"}
      </label>
      {#if chosen.length > 0}
        {#each actions(chosen) as item (item.label)}<button class="button" onclick={() => act(item)}>
            {item.label}
          </button>{/each}
      {:else if shelf === "trash"}
        <button class="button" onclick={() => overlay.show(EraseDialog, {})}>Empty the trash…</button>
      {/if}
    </div>
  {/if}
  {#each threads as { id, title, project, archived, updated_at }, index (id)}
    <div class="card-row">
      <input
        type="checkbox"
        aria-label="Select {title}"
        checked={ticked.has(id)}
        onclick={(event) => tick(index, event)}
      />
      <button class="title grow ellipsis" onclick={() => navigation.openThread(id)}><bdi>{title}</bdi></button>
      {#if archived && shelf !== "archived"}<span class="muted small">Archived</span>{/if}
      {#if project && typeof shelf === "string"}<span class="chip">
          <bdi class="ellipsis">{setup.projects.find((one) => one.id === project)?.name}</bdi>
        </span>{/if}
      <time class="muted small">{day(updated_at)}</time>
    </div>
  {:else}
    <p class="card-row muted">{list.threads ? empty : "Loading…"}</p>
  {/each}
  {#if list.hasMore}<button class="card-row link" onclick={() => list.loadMore()}>Show more</button>{/if}
</div>

<style>
  .bar {
    position: sticky;
    inset-block-start: -21px;
    min-block-size: 46px;
    gap: 6px;
    border-radius: var(--radius) var(--radius) 0 0;
    background: var(--raised);
  }
  .bar label {
    gap: 10px;
    white-space: nowrap;
  }
  /* One line, so that the rows do not move under the pointer when the first is ticked. */
  @media (width < 800px) {
    .bar .button {
      padding-inline: 7px;
      font-size: 13px;
    }
  }

  .title {
    align-self: stretch;
  }
  .title:hover {
    text-decoration: underline;
  }
  .chip {
    max-inline-size: 160px;
  }
  time {
    flex: none;
  }
</style>
