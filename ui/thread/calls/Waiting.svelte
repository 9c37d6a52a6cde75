<script lang="ts">
  import Hand from "@lucide/svelte/icons/hand";
  import type { Snippet } from "svelte";

  /** The amber card of whatever waits for the user. */
  let { label, note, heading, children }: { label: string; note?: string; heading: Snippet; children: Snippet } =
    $props();
</script>

<div class="waiting card" role="group" aria-label={label}>
  <p class="heading card-row">
    <Hand size={16} /><span class="grow">{@render heading()}</span><span class="note small">{note}</span>
  </p>
  {@render children()}
</div>

<style>
  .waiting {
    margin-block: 10px;
    overflow: hidden;
    border-color: var(--warn);
  }

  .waiting > :global(.card-row) {
    padding-block: 8px;
  }

  .heading {
    min-block-size: 38px;
    background: var(--warn-soft);
    color: var(--warn);
    font-weight: 600;
    overflow-wrap: anywhere;
  }

  .heading + :global(*) {
    border-block-start: 0;
  }

  .note {
    font-weight: var(--weight);
  }
</style>
