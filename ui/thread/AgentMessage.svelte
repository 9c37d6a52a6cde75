<script lang="ts">
  import type { Run, ShownMessage } from "../api/types";
  import { tokensAndCost, tokensInAndOut, when } from "../kit/format";
  import Aside from "./Aside.svelte";
  import Byline from "./Byline.svelte";
  import CopyMenu from "./CopyMenu.svelte";
  import Parts from "./Parts.svelte";

  interface Props {
    message: ShownMessage;
    /** Whether the message above is part of the same answer. */
    continues: boolean;
    /** Its run, while that is live. */
    run: Run | null;
  }

  let { message, continues, run }: Props = $props();

  const hasText = $derived(message.parts.some((part) => part.type === "markdown"));
  const callsTools = $derived(message.parts.some((part) => part.type === "call"));
</script>

{#if message.status === "abandoned"}
  <Aside label="An attempt that broke off"><Parts {message} {run} /></Aside>
{:else}
  {#if message.author && !continues}<Byline author={message.author} time={message.created_at} />{/if}
  <Parts {message} {run} />
  {#if message.status !== "in_progress" && (hasText || !callsTools)}
    <div class="meta row muted small">
      {#if hasText}<CopyMenu message={message.id} />{/if}
      {#if continues}<time>{when(message.created_at)}</time>{/if}
      {#if message.spend}<span title={tokensInAndOut(message.spend)}>{tokensAndCost(message.spend)}</span>{/if}
    </div>
  {/if}
{/if}

<style>
  .meta {
    block-size: 28px;
    margin-block-start: 2px;
    -webkit-user-select: none;
    user-select: none;
  }

  .meta :global(.icon-button) {
    margin-inline: -6px -2px;
  }

  :global(article:not(:hover, :focus-within, :last-of-type)) > .meta {
    opacity: 0;
  }
</style>
