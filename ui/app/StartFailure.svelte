<script lang="ts">
  import type { Failure } from "../api/types";
  import Problem from "../kit/Problem.svelte";

  let { failure }: { failure: Failure } = $props();
</script>

<main class="column stack">
  <h1>Bobbin cannot open your history</h1>
  <Problem {failure} />
  <p class="muted">Once that is put right, start Bobbin again.</p>
</main>

<style>
  main {
    justify-content: center;
    block-size: 100%;
  }
</style>
