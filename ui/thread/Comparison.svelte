<script lang="ts">
  import { call } from "../api/call";
  import type { RunId } from "../api/types";
  import { tokensAndCost } from "../kit/format";
  import type { OpenThread } from "./open.svelte";
  import RunCard from "./RunCard.svelte";

  let { open, runs }: { open: OpenThread; runs: RunId[] } = $props();
</script>

<div class="answers" role="group" aria-label="Answers side by side">
  {#each runs as id (id)}
    <div class="answer card">
      <RunCard {id}>
        {#snippet footer(run)}
          <div class="foot row wrap">
            <button
              class="button"
              aria-label="Go on from here, with {run.author.agent}"
              onclick={() => open.branchOff(call("pick", { run: id }))}
            >
              Go on from here
            </button>
            <button class="muted small" title="Show the run" onclick={() => (open.inspected = id)}>
              {tokensAndCost(run.spend)}
            </button>
          </div>
        {/snippet}
      </RunCard>
    </div>
  {/each}
</div>

<style>
  .answers {
    display: grid;
    grid-template-columns: repeat(auto-fit, minmax(min(280px, 100%), 1fr));
    gap: 12px;
    margin-block-start: 14px;
  }
  .answer {
    display: flex;
    flex-direction: column;
    min-inline-size: 0;
    padding: 2px 14px 12px;
  }
  .answer > :global(:not(.tool, .waiting)) {
    border: 0;
  }
  .foot {
    margin-block-start: auto;
    padding-block-start: 12px;
  }
</style>
