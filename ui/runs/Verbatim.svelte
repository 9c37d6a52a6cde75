<script lang="ts">
  import { call } from "../api/call";
  import Dialog from "../kit/Dialog.svelte";
  import PlainText from "../thread/PlainText.svelte";

  let {
    title,
    note,
    text,
    isJson,
    onclose,
  }: { title: string; note: string; text: string; isJson?: boolean; onclose: () => void } = $props();
  let isLaidOut = $state(true);
</script>

<Dialog {title} width={820} {onclose}>
  <p class="muted small">{note}</p>
  <div class="verbatim">
    <PlainText text={isJson && isLaidOut ? JSON.stringify(JSON.parse(text), null, 2) : text} unfolded={20_000} />
  </div>
  {#snippet buttons(close)}
    {#if isJson}<label class="grow row">
        <input type="checkbox" bind:checked={isLaidOut} />Lay it out for reading
      </label>{/if}
    <button class="button" onclick={() => call("copy_text", { text })}>Copy</button>
    <button class="button" onclick={close}>Close</button>
  {/snippet}
</Dialog>

<style>
  .verbatim {
    padding: 10px 12px;
    border-radius: var(--radius);
    background: var(--sunken);
    white-space: normal;
  }
</style>
