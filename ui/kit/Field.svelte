<script lang="ts">
  import type { Snippet } from "svelte";

  let { label, hint, children }: { label: string; hint?: string; children: Snippet } = $props();
</script>

<div class="section">
  <label class="section">
    <span class="label">{label}</span>
    {@render children()}
  </label>
  {#if hint}<p class="muted small"><bdi>{hint}</bdi></p>{/if}
</div>

<style>
  .section {
    min-inline-size: 0;
    gap: 5px;
  }
</style>
