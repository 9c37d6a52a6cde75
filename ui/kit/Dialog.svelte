<script lang="ts">
  import type { Snippet } from "svelte";

  interface Props {
    title: string;
    /** In pixels. */
    width?: number;
    onclose: () => void;
    children: Snippet;
    /** They get the function that closes it, which gives the focus back to where it was. */
    buttons: Snippet<[() => void]>;
  }

  let { title, width = 440, onclose, children, buttons }: Props = $props();
  let dialog = $state<HTMLDialogElement>();

  export function close(): void {
    dialog?.close();
  }

  /** Otherwise the keyboard could not scroll a body that holds only text. */
  function focusableIfScrolling(body: HTMLElement): () => void {
    const resizes = new ResizeObserver(() => {
      if (body.scrollHeight > body.clientHeight) body.tabIndex = 0;
      else body.removeAttribute("tabindex");
    });
    resizes.observe(body);
    return () => resizes.disconnect();
  }
</script>

<dialog
  bind:this={dialog}
  {@attach (dialog) => dialog.showModal()}
  style:inline-size="{width}px"
  aria-label={title}
  {onclose}
>
  <h2 dir="auto">{title}</h2>
  <div class="body stack" {@attach focusableIfScrolling}>{@render children()}</div>
  <div class="buttons row wrap">{@render buttons(close)}</div>
</dialog>

<style>
  dialog {
    max-block-size: calc(100% - 48px);
    padding: 22px 0;
    border: 1px solid var(--line);
    border-radius: 14px;
    background: var(--raised);
    box-shadow: var(--shadow);
    color: var(--text);
    font: var(--weight) 14px/1.45 var(--font);
    overflow-wrap: anywhere;
  }

  dialog[open] {
    display: flex;
    flex-direction: column;
    gap: 12px;
  }

  dialog > * {
    padding-inline: 22px;
  }

  dialog::backdrop {
    background: #0006;
  }

  h2 {
    font-size: 16px;
  }

  .body {
    padding-block: 4px;
    overflow-y: auto;
    outline-offset: -2px;
  }

  .body > :global(*) {
    flex: none;
  }

  .buttons {
    justify-content: end;
  }
</style>
