<script lang="ts">
  import { call } from "../api/call";
  import type { RunEvents, RunSheet } from "../api/types";
  import { elapsed } from "../kit/format";
  import { overlay } from "../kit/overlay.svelte";
  import { gradually } from "../kit/pace.svelte";
  import Verbatim from "./Verbatim.svelte";

  let { sheet }: { sheet: RunSheet } = $props();
  let log = $state.raw<RunEvents>();
  let shown = $state(300);
  const listed = gradually(() => log?.events.slice(0, shown) ?? [], 40);

  $effect(() => void call("run_events", { run: sheet.run.id }).then((latest) => (log = latest)));

  const showRaw = (text: string) =>
    overlay.show(Verbatim, { title: "The provider's own events", note: "One payload a line.", text });
</script>

{#if log}
  {const { events, raw } = $derived(log)}
  {#if raw}
    <button class="link small" onclick={() => showRaw(raw)}>Show the provider's own events</button>
  {:else}
    <p class="muted small">
      The provider's own events are kept for this window's last 8 runs, unless their output is checked.
    </p>
  {/if}
  <ol class="small" aria-label="Events">
    {#each listed() as [{ seq, at, kind, count, about }, glimpse] (seq)}
      <li>
        <p class="row">
          <span class="seq muted">{seq}</span><code class="grow verbatim">
            {kind}{count > 1 ? ` × ${count}` : ""}
          </code><span class="muted">{elapsed(at - (sheet.run.history[0]?.at ?? at))}</span>
        </p>
        {#if glimpse || about}<p class="about muted"><bdi>{glimpse || about}</bdi></p>{/if}
      </li>
    {/each}
  </ol>
  {#if events.length > shown}<button class="link small" onclick={() => (shown *= 2)}>Show more</button>{/if}
{/if}

<style>
  ol {
    display: grid;
    gap: 5px;
    margin: 0;
    padding: 0;
    list-style: none;
  }
  .seq {
    min-inline-size: 22px;
  }
  .about {
    max-block-size: 4.4em;
    margin-inline-start: 30px;
    overflow: hidden;
  }
</style>
