<script lang="ts">
  import { computePosition, flip, offset, shift, size, type Placement } from "@floating-ui/dom";
  import type { Snippet } from "svelte";

  interface Props {
    anchor: HTMLElement;
    placement: Placement;
    onclose: () => void;
    children: Snippet;
  }

  let { anchor, placement, onclose, children }: Props = $props();
  let dialog: HTMLDialogElement;

  /** Closing the dialog itself gives the focus back to where it was. */
  export function close(): void {
    dialog.close();
    onclose();
  }

  // A modal dialog brings Escape, a focus trap and a place above everything.
  function open(dialog: HTMLDialogElement): () => void {
    dialog.showModal();
    const fit = size({
      padding: 8,
      apply: ({ availableHeight }) => void (dialog.style.maxHeight = `${availableHeight}px`),
    });
    const middleware = [
      offset(6),
      flip({ padding: 8, flipAlignment: false, crossAxis: false }),
      shift({ padding: 8 }),
      fit,
    ];
    const place = async () => {
      const { x, y } = await computePosition(anchor, dialog, { placement, strategy: "fixed", middleware });
      Object.assign(dialog.style, { left: `${x}px`, top: `${y}px` });
    };
    const resizes = new ResizeObserver(place);
    resizes.observe(dialog);
    resizes.observe(document.body);
    void place();
    return () => resizes.disconnect();
  }

  function onBackdrop(event: MouseEvent): void {
    if (event.target !== dialog) return;
    event.preventDefault();
    close();
  }
</script>

<dialog bind:this={dialog} {@attach open} {onclose} onmousedown={onBackdrop}>
  {@render children()}
</dialog>

<style>
  dialog {
    position: fixed;
    inset: 0 auto auto 0;
    max-inline-size: calc(100% - 16px);
    margin: 0;
    padding: 0;
    border: 1px solid var(--line);
    border-radius: var(--radius);
    background: var(--raised);
    box-shadow: var(--shadow);
    color: var(--text);
    font: var(--weight) 14px/1.45 var(--font);
  }

  dialog[open] {
    display: flex;
    flex-direction: column;
  }

  dialog::backdrop {
    background: none;
  }
</style>
