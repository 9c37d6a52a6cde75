<script lang="ts">
  import type { Failure } from "../api/types";
  import Recovery from "../history/Recovery.svelte";
  import Problem from "../kit/Problem.svelte";

  let { failure }: { failure: Failure } = $props();
</script>

<main class="column stack">
  <h1>Bobbin cannot open your history</h1>
  {#if failure.code === "damaged_data"}
    <Problem
      failure={{
        ...failure,
        advice: "Its database is damaged, and was left as it is. You can go back to an automatic backup.",
      }}
    />
    <Recovery isDamaged />
  {:else}
    <Problem {failure} />
    <p class="muted">Once that is put right, start Bobbin again.</p>
  {/if}
</main>

<style>
  main {
    justify-content: center;
    block-size: 100%;
  }
</style>
