<script lang="ts">
  import type { ShownMessage } from "../api/types";
  import { when } from "../kit/format";
  import Aside from "./Aside.svelte";
  import CopyMenu from "./CopyMenu.svelte";
  import PlainText from "./PlainText.svelte";

  let { message }: { message: ShownMessage } = $props();
</script>

<div class="message" role="group" aria-label="You">
  <div class="meta row muted small">
    <CopyMenu message={message.id} />
    <time>{when(message.created_at)}</time>
  </div>
  <div class="bubble">
    {#each message.parts as part, index (index)}
      {#if part.type === "text"}
        <PlainText text={part.text} />
      {:else if part.type === "attachment"}
        <Aside label="Attached: {part.name}"><PlainText text={part.text} /></Aside>
      {:else}
        <p class="muted">This message is damaged and cannot be read.</p>
      {/if}
    {/each}
  </div>
</div>

<style>
  .message {
    display: flex;
    align-items: end;
    justify-content: end;
    gap: 10px;
    margin-block: 14px 4px;
  }

  .meta {
    flex: none;
    gap: 4px;
    margin-block-end: 6px;
    -webkit-user-select: none;
    user-select: none;
  }

  .message:not(:hover, :focus-within) .meta :global(.icon-button) {
    opacity: 0;
  }

  .bubble {
    min-inline-size: 0;
    padding: 9px 15px;
    border-radius: 14px;
    background: var(--sunken);
    font-size: 15px;
    line-height: 1.55;
  }

  :global([data-theme="dark"]) .bubble {
    background: var(--selected);
  }

  @media (width < 560px) {
    .message {
      flex-direction: column-reverse;
      gap: 0;
    }

    .bubble {
      max-inline-size: 100%;
    }
  }
</style>
