<script lang="ts">
  import ChevronRight from "@lucide/svelte/icons/chevron-right";
  import type { Snippet } from "svelte";

  /** Folded away, and not even rendered until it is asked for. */
  let { label, children }: { label: string; children: Snippet } = $props();
  let open = $state(false);
</script>

<details bind:open>
  <summary class="muted">{label}<ChevronRight class="chevron" size={15} /></summary>
  {#if open}<div class="inside">{@render children()}</div>{/if}
</details>

<style>
  details {
    margin-block: 8px;
  }

  summary {
    display: inline-flex;
    align-items: center;
    gap: 4px;
    border-radius: 4px;
  }

  summary:hover {
    color: var(--text);
  }

  .inside {
    margin-block-start: 6px;
    padding-inline-start: 14px;
    border-inline-start: 2px solid var(--line);
    color: var(--muted);
  }

  .inside :global(.markdown) {
    color: inherit;
    font-size: 14px;
  }
</style>
