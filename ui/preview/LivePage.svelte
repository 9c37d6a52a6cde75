<script lang="ts">
  import WifiOff from "@lucide/svelte/icons/wifi-off";
  import Dialog from "../kit/Dialog.svelte";
  import { runInFrame } from "./frame";
  import { watched } from "./watch";

  let { source, onclose }: { source: string; onclose: () => void } = $props();
  let dialog: Dialog;
  let said = $state("");

  function run(frame: HTMLIFrameElement): () => void {
    let stop: (() => void) | undefined;
    const closed = new Promise<void>((resolve) => (stop = resolve));
    void watched(source, () =>
      closed.then(
        runInFrame(frame, source, ({ kind, text }) => {
          if (kind === "escape") dialog.close();
          else if (kind === "alert") said = text.slice(0, 300);
        }),
      ),
    );
    return () => stop?.();
  }
</script>

<Dialog bind:this={dialog} title="Preview" width={1400} {onclose}>
  <iframe title="The previewed page" {@attach run}></iframe>
  {#snippet buttons(close)}
    <p class="row muted small"><WifiOff size={14} />This page is cut off from the network and from your data.</p>
    <p class="grow ellipsis small" style:flex-basis="0" role="status" title={said}>
      {said && `The page says: ${said}`}
    </p>
    <button class="button" onclick={close}>Close</button>
  {/snippet}
</Dialog>

<style>
  iframe {
    inline-size: 100%;
    block-size: calc(100vh - 184px);
    border: 1px solid var(--line);
    border-radius: var(--radius);
    /* What a page without styles expects. */
    background: white;
    color-scheme: light;
  }
</style>
