<script lang="ts">
  import CircleAlert from "@lucide/svelte/icons/circle-alert";
  import type { Snippet } from "svelte";
  import type { Failure } from "../api/types";

  /** The children are the remedies. */
  let { failure, children }: { failure: Pick<Failure, "advice" | "detail">; children?: Snippet } = $props();
</script>

<div class="problem" role="alert">
  <CircleAlert size={17} />
  <div class="grow">
    <p>{failure.advice}</p>
    {#if failure.detail}<p class="detail muted small" dir="auto">{failure.detail}</p>{/if}
    {#if children}<div class="remedies row wrap">{@render children()}</div>{/if}
  </div>
</div>

<style>
  .problem {
    display: flex;
    gap: 10px;
    padding: 11px 14px;
    border-radius: var(--radius);
    background: var(--bad-soft);
    overflow-wrap: anywhere;
  }

  .problem > :global(svg) {
    margin-block-start: 2px;
    color: var(--bad);
  }

  .detail {
    margin-block-start: 3px;
  }

  .remedies:has(:global(*)) {
    margin-block-start: 9px;
  }
</style>
