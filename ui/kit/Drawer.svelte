<!-- A side panel that covers the page. As a modal dialog it has Escape, and gives the focus back. -->
<script lang="ts">
  import type { Snippet } from "svelte";

  /** `children` get the function that closes it. */
  let { label, onclose, children }: { label: string; onclose: () => void; children: Snippet<[() => void]> } = $props();
  let dialog: HTMLDialogElement;

  const close = () => dialog.close();
</script>

<dialog
  bind:this={dialog}
  {@attach (dialog) => dialog.showModal()}
  aria-label={label}
  {onclose}
  onclick={({ target }) => target === dialog && close()}
>
  {@render children(close)}
</dialog>

<style>
  dialog {
    block-size: 100%;
    max-block-size: none;
    max-inline-size: 100%;
    margin: 0;
    margin-inline-start: auto;
    padding: 0;
    border: 0;
    box-shadow: var(--shadow);
    color: inherit;
  }

  dialog[open] {
    display: flex;
  }

  dialog::backdrop {
    background: #0006;
  }
</style>
