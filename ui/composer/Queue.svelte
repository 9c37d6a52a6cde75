<script lang="ts">
  import Pencil from "@lucide/svelte/icons/pencil";
  import Undo2 from "@lucide/svelte/icons/undo-2";
  import { call } from "../api/call";
  import type { MessageId, QueuedMessage, ThreadId } from "../api/types";
  import { toasts } from "../kit/toasts.svelte";
  import type { Draft } from "./draft.svelte";
  import TextBox from "./TextBox.svelte";

  let { thread, queue, draft }: { thread: ThreadId; queue: QueuedMessage[]; draft: Draft } = $props();
  let editing = $state<{ message: MessageId; text: string; original: string }>();

  const isHeld = $derived(queue.some((queued) => queued.held));

  // Its turn can come while it is being edited, and the edit must not vanish with it.
  $effect(() => {
    if (!editing || queue.some((queued) => queued.id === editing?.message)) return;
    if (editing.text !== editing.original) {
      draft.text = [draft.text, editing.text].filter(Boolean).join("\n\n");
      toasts.show({ text: "That message was sent as it stood. Your edit is in the message box." });
    }
    editing = undefined;
  });

  async function save(): Promise<void> {
    if (editing) await call("edit_queued", { thread, message: editing.message, text: editing.text });
    editing = undefined;
  }
</script>

{#if queue.length > 0}
  <section class="column card" aria-label="Queued messages">
    <div class="card-row muted small">
      <span class="grow">
        {isHeld ? "Not sent, because the answer did not finish" : "Will be sent after this answer"}
      </span>
      {#if isHeld}<button class="link" onclick={() => call("release_queue", { thread })}>Send now</button>{/if}
    </div>
    {#each queue as { id, text } (id)}
      <div class="card-row">
        {#if editing?.message === id}
          <div class="grow">
            <TextBox
              label="Queued message"
              bind:value={editing.text}
              onsubmit={save}
              onescape={() => (editing = undefined)}
            />
          </div>
          <button class="button" onclick={() => (editing = undefined)}>Cancel</button>
          <button class="button primary" onclick={save}>Save</button>
        {:else}
          <span class="grow ellipsis" dir="auto">{text.slice(0, 300) || "Attachments"}</span>
          <button
            class="icon-button"
            aria-label="Edit"
            title="Edit"
            onclick={() => (editing = { message: id, text, original: text })}
          >
            <Pencil size={15} />
          </button>
          <button
            class="icon-button"
            aria-label="Take back"
            title="Take back into the message box"
            onclick={() => draft.takeBack(thread, id)}
          >
            <Undo2 size={16} />
          </button>
        {/if}
      </div>
    {/each}
  </section>
{/if}

<style>
  section {
    flex: none;
    max-block-size: 30vh;
    margin-block-end: 8px;
    overflow-y: auto;
  }

  .card-row {
    min-block-size: 32px;
    gap: 4px;
    padding-block: 4px;
    padding-inline: 16px 10px;
  }
</style>
