<script lang="ts">
  import type { EventKind, Run } from "../api/types";
  import { duration } from "../kit/format";
  import Byline from "./Byline.svelte";

  /** What a run is doing while it has nothing to show. */
  let { run, delay, continues }: { run: Run; delay: EventKind | null; continues: boolean } = $props();

  let now = $state(Date.now());
  const retry = $derived(delay?.type === "retrying" ? delay : null);

  $effect(() => {
    if (!retry) return;
    now = Date.now();
    const timer = setInterval(() => (now = Date.now()), 250);
    return () => clearInterval(timer);
  });
</script>

{#if !continues}<Byline author={run.author} />{/if}
<div class="activity muted">
  {#if run.status === "cancelling"}
    Stopping…
  {:else if retry}
    <p class="next" role="timer">
      {retry.at > now ? `Trying again in ${duration(retry.at - now)}` : "Trying again…"} ({retry.attempt} of {retry.retries})
    </p>
    <p class="small" dir="auto">{run.author.provider}: {retry.error.detail ?? retry.error.advice}</p>
  {:else if delay?.type === "summarising"}
    Summarising the earlier messages…
  {:else}
    <span class="dot" role="img" aria-label="Waiting for the model"></span>
  {/if}
</div>

<style>
  .activity {
    min-block-size: 24px;
    overflow-wrap: anywhere;
  }

  .next {
    color: var(--text);
  }

  .dot {
    display: inline-block;
    inline-size: 9px;
    block-size: 9px;
    margin-inline-start: 6px;
    border-radius: 50%;
    background: var(--accent);
  }

  @media (prefers-reduced-motion: no-preference) {
    /* In steps: a smooth one would take the processor from a local model. */
    .dot {
      animation: breathe 0.8s steps(4) infinite alternate;
    }
  }

  @keyframes breathe {
    to {
      opacity: 0.25;
    }
  }
</style>
