<script lang="ts">
  import Undo2 from "@lucide/svelte/icons/undo-2";
  import { call } from "../../api/call";
  import type { RunId, UndoState } from "../../api/types";
  import UndoDialog from "./UndoDialog.svelte";

  interface Props {
    run: RunId;
    stage: UndoState;
    /** Nothing is undone under a live run. */
    disabled: boolean;
    ondone: () => void;
  }

  let { run, stage, disabled, ondone }: Props = $props();
  let previewing = $state(false);
</script>

<p class="row muted small">
  {#if stage === "done"}
    <Undo2 size={14} />This answer's changes to files were undone.
    <button class="link" onclick={() => call("open_replaced", { run })}>Show what that replaced</button>
  {:else}
    <button class="chip" {disabled} onclick={() => (previewing = true)}><Undo2 size={14} />Undo changes…</button>
  {/if}
</p>
{#if previewing}<UndoDialog {run} {ondone} onclose={() => (previewing = false)} />{/if}

<style>
  p {
    gap: 6px;
    min-block-size: 28px;
    margin-block-start: 4px;
  }
</style>
