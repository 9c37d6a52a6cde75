<script lang="ts">
  import type { Snippet } from "svelte";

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
  let dialog: HTMLDialogElement;
  let working = $state(false);

  async function confirm(): Promise<void> {
    const shown = dialog;
    working = true;
    await action().finally(() => shown.close());
  }
</script>

<dialog bind:this={dialog} {@attach (dialog) => dialog.showModal()} aria-label={title} {onclose}>
  <div class="stack">
    <h2>{title}</h2>
    <p>{@render children()}</p>
    <div class="buttons row">
      <button class="button" type="button" disabled={working} onclick={() => dialog.close()}>Cancel</button>
      <button class="button danger" type="button" disabled={working} onclick={confirm}>
        {working ? "Working…" : verb}
      </button>
    </div>
  </div>
</dialog>

<style>
  dialog {
    inline-size: 440px;
    padding: 22px;
    border: 1px solid var(--line);
    border-radius: 14px;
    background: var(--raised);
    box-shadow: var(--shadow);
    color: var(--text);
    overflow-wrap: anywhere;
  }

  dialog::backdrop {
    background: #0006;
  }

  h2 {
    font-size: 16px;
  }

  .buttons {
    justify-content: end;
  }
</style>
