<script lang="ts">
  import type { ContextView } from "../api/types";
  import Aside from "./Aside.svelte";
  import PlainText from "./PlainText.svelte";

  let { context }: { context: ContextView } = $props();

  const before = $derived(
    [context.keeps_opening && "the first message", context.summary && "a summary"].filter(Boolean).join(", "),
  );
</script>

<p class="mark row muted small">The model sees {before ? `${before} and ` : "only "}what follows</p>
{#if context.summary}
  <Aside label="Summary of the earlier messages"><PlainText text={context.summary} /></Aside>
{/if}

<style>
  .mark {
    gap: 12px;
    margin-block: 14px 6px;
    -webkit-user-select: none;
    user-select: none;
  }

  .mark::before,
  .mark::after {
    flex: 1;
    border-block-start: 1px dashed var(--outline);
    content: "";
  }
</style>
