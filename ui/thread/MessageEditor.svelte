<script lang="ts">
  import { call } from "../api/call";
  import type { ShownMessage } from "../api/types";
  import TextBox from "../composer/TextBox.svelte";
  import { Attempt } from "../kit/attempt.svelte";
  import Problem from "../kit/Problem.svelte";
  import type { OpenThread } from "./open.svelte";

  let { open, message }: { open: OpenThread; message: ShownMessage } = $props();
  let text = $state<string>();
  const attempt = new Attempt();

  const id = $derived(message.id);
  $effect(() => void call("message_source", { message: id }).then((source) => (text = source)));

  const cancel = () => (open.editing = undefined);
  const save = () =>
    attempt.working || attempt.run(() => open.branchOff(call("edit_message", { message: id, text: text ?? "" })));
</script>

<div class="editor card">
  {#if text !== undefined}<TextBox label="Edit the message" bind:value={text} onsubmit={save} onescape={cancel} />{/if}
  {#if attempt.failure}<Problem failure={attempt.failure} />{/if}
  <div class="row">
    <span class="grow muted small">The original stays, as another branch.</span>
    <button class="button" onclick={cancel}>Cancel</button>
    <button class="button primary" disabled={attempt.working} onclick={save}>
      {message.role === "user" ? "Send" : "Save"}
    </button>
  </div>
</div>

<style>
  .editor {
    display: grid;
    grid-template-columns: minmax(0, 1fr);
    gap: 10px;
    margin-block: 14px 4px;
    padding: 12px 10px 10px 15px;
    border-color: var(--outline);
    border-radius: 14px;
  }
  .editor > :global(*) {
    border: 0;
  }
</style>
