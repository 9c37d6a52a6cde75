<script lang="ts">
  import { Virtualizer } from "virtua/svelte";
  import { onUpdate } from "../api/updates";
  import { focus } from "../kit/focus";
  import Problem from "../kit/Problem.svelte";
  import { groupByDate, type Line } from "./groups";
  import { ThreadShelf } from "./shelf.svelte";
  import ThreadRow from "./ThreadRow.svelte";

  const pinned = new ThreadShelf("pinned");
  const others = new ThreadShelf("unpinned");
  const shelves = [pinned, others];
  $effect(() => onUpdate((update) => shelves.forEach((shelf) => shelf.take(update))));

  // "Today" becomes "Yesterday" while the window is open.
  let visits = $state(0);

  const lines: Line[] = $derived.by(() => {
    void visits;
    const first = pinned.threads ?? [];
    // While a pin is under way, both shelves can hold the thread for a moment.
    const pinnedIds = first.map((thread) => thread.id);
    const rest = pinned.hasMore ? [] : (others.threads ?? []).filter((thread) => !pinnedIds.includes(thread.id));
    return [...(first.length > 0 ? ["Pinned", ...first] : []), ...groupByDate(rest)];
  });
  const failure = $derived(pinned.failure ?? others.failure);

  let scroller = $state<HTMLElement>();

  function loadIfNearEnd(): void {
    if (!scroller || scroller.scrollHeight - scroller.scrollTop > 2 * scroller.clientHeight) return;
    (pinned.hasMore ? pinned : others).loadMore();
  }
  $effect(() => {
    if (lines.length > 0) requestAnimationFrame(loadIfNearEnd);
  });

  /** While a row has the focus, Tab skips the others: there can be thousands, and the arrows reach them. */
  let focused = $state<string>();

  function onfocusin({ target }: FocusEvent): void {
    const row = target instanceof Element && target.parentElement?.querySelector<HTMLElement>("[data-thread]");
    focused = row ? row.dataset.thread : undefined;
  }

  function onkeydown(event: KeyboardEvent): void {
    const step = { ArrowDown: 1, ArrowUp: -1, Delete: event.repeat ? 0 : 1 }[event.key];
    const rows = [...(scroller?.querySelectorAll<HTMLElement>("[data-thread]") ?? [])];
    const at = rows.findIndex((row) => row === event.target);
    if (!step || at < 0) return;
    event.preventDefault();
    focus(rows[at + step]);
  }
</script>

<svelte:window onfocus={() => visits++} {onkeydown} />

<section
  aria-label="Threads"
  bind:this={scroller}
  onscroll={loadIfNearEnd}
  {onfocusin}
  onfocusout={() => (focused = undefined)}
>
  {#if failure}
    <Problem {failure}>
      <button class="button" onclick={() => shelves.forEach((shelf) => shelf.reload())}>Try again</button>
    </Problem>
  {:else if lines.length > 0}
    <Virtualizer data={lines} getKey={(line) => (typeof line === "string" ? line : line.id)} itemSize={34}>
      {#snippet children(line)}
        {#if typeof line === "string"}<h2 class="muted">{line}</h2>{:else}<ThreadRow
            thread={line}
            tabindex={focused && focused !== line.id ? -1 : 0}
          />{/if}
      {/snippet}
    </Virtualizer>
  {:else if others.threads}
    <p class="muted small">Your threads will be listed here.</p>
  {/if}
</section>

<style>
  section {
    flex: 1;
    padding-inline: 10px 0;
    overflow-y: scroll;
  }

  h2,
  p {
    padding: 13px 10px 4px;
  }

  h2 {
    block-size: 34px;
    font-size: 12px;
    font-weight: 550;
  }
</style>
