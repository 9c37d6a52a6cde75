<script lang="ts">
  import type { Snippet } from "svelte";
  import Dialog from "./Dialog.svelte";

  interface Props {
    title: string;
    /** The button that does it. */
    verb: string;
    action: () => Promise<unknown>;
    onclose: () => void;
    /** Says exactly what will go. */
    children: Snippet;
  }

  let { title, verb, action, onclose, children }: Props = $props();
  let working = $state(false);

  async function confirm(close: () => void): Promise<void> {
    working = true;
    await action().finally(close);
  }
</script>

<Dialog {title} {onclose}>
  <div>{@render children()}</div>
  {#snippet buttons(close)}
    <button class="button" type="button" disabled={working} onclick={close}>Cancel</button>
    <button class="button danger" type="button" disabled={working} onclick={() => confirm(close)}>
      {working ? "Working…" : verb}
    </button>
  {/snippet}
</Dialog>
