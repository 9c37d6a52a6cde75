<script lang="ts">
  import type { ShownMessage } from "../api/types";
  import FileChip from "../files/FileChip.svelte";
  import { when } from "../kit/format";
  import Guarded from "./Guarded.svelte";
  import MessageActions from "./MessageActions.svelte";
  import type { OpenThread } from "./open.svelte";
  import Picture from "./Picture.svelte";
  import PlainText from "./PlainText.svelte";
  import Stepper from "./Stepper.svelte";

  let { open, message }: { open: OpenThread; message: ShownMessage } = $props();
</script>

<div class="message" role="group" aria-label="You">
  <div class="meta row muted small">
    <MessageActions {open} {message} />
    <time>{when(message.created_at)}</time>
    {#if message.fork}<Stepper {open} fork={message.fork} />{/if}
  </div>
  <div class="bubble">
    {#each message.parts as part, index (index)}
      {#if part.type === "text"}
        <PlainText text={part.text} unfolded={open.target?.depth === message.depth ? 200_000 : undefined} />
      {:else if part.type === "attachment"}
        {#if part.file && /^image\/(png|jpeg|gif|webp|bmp)$/.test(part.media_type)}<Picture
            image={{ file: part.file, media_type: part.media_type }}
            alt={part.name}
          />{/if}
        <div class="file"><FileChip attachment={part} /></div>
      {:else if part.type === "guarded"}
        <Guarded sentence={part.sentence} />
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

  .message:not(:hover, :focus-within) .meta :global(.actions) {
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

  .file {
    display: flex;
    margin-block: 4px;
  }

  .bubble :global(img) {
    max-block-size: 240px;
    margin-block: 6px;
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
