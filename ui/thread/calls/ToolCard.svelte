<script lang="ts">
  import type { Snippet } from "svelte";

  let { children }: { children: Snippet } = $props();
</script>

<div class="tool">{@render children()}</div>

<style>
  .tool {
    margin-block: 10px;
    border: 1px solid var(--line);
    border-radius: var(--radius);
    background: var(--raised);
  }

  /* Calls that follow each other share one card. */
  .tool:has(+ :global(.tool)) {
    margin-block-end: 0;
    border-end-start-radius: 0;
    border-end-end-radius: 0;
  }

  :global(.tool) + .tool {
    margin-block-start: 0;
    border-block-start: 0;
    border-start-start-radius: 0;
    border-start-end-radius: 0;
  }

  .tool :global(.card-row) {
    min-block-size: 38px;
  }
</style>
