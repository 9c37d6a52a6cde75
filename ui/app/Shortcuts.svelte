<script lang="ts">
  import Dialog from "../kit/Dialog.svelte";
  import { MODIFIER } from "../kit/keys";

  let { onclose }: { onclose: () => void } = $props();

  const KEYS = [
    ["New thread", `${MODIFIER} N`],
    ["Search, and commands", `${MODIFIER} K`],
    ["Find in this thread", `${MODIFIER} F`],
    ["Send; a new line", "Enter; Shift Enter"],
    ["Undo typing; redo", `${MODIFIER} Z; ${MODIFIER} Shift Z`],
    ["Stop the answer", "Esc"],
    ["Ask other agents; use a prompt", "@; /"],
    ["Scroll the thread", "Page Up; Page Down"],
    ["Its start; its end", "Home; End"],
    ["In the sidebar: rename; delete", "F2; Delete"],
    ["Zoom", `${MODIFIER} +; ${MODIFIER} −; ${MODIFIER} 0`],
    ["Settings", `${MODIFIER} ,`],
    ["This sheet", `${MODIFIER} /`],
    ["Quit", `${MODIFIER} Q`],
  ] as const;
</script>

<Dialog title="Keyboard shortcuts" width={480} {onclose}>
  <div>
    {#each KEYS as [what, keys] (what)}<p class="row">
        <span class="grow">{what}</span>{#each keys.split("; ") as key (key)}<kbd class="small">{key}</kbd>{/each}
      </p>{/each}
  </div>
  {#snippet buttons(close)}<button class="button" onclick={close}>Close</button>{/snippet}
</Dialog>

<style>
  p {
    min-block-size: 30px;
    gap: 5px;
  }
  kbd {
    padding: 1px 7px;
    border: 1px solid var(--line);
    border-radius: 6px;
    background: var(--sunken);
    font-family: inherit;
  }
</style>
