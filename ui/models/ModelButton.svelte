<script lang="ts">
  import type { Placement } from "@floating-ui/dom";
  import ChevronDown from "@lucide/svelte/icons/chevron-down";
  import type { ModelRef } from "../api/types";
  import Popup from "../kit/Popup.svelte";
  import ModelPicker from "./ModelPicker.svelte";

  interface Props {
    model: ModelRef | null;
    note?: string;
    /** What holds while no model is chosen. */
    unset?: string;
    class: string;
    placement: Placement;
    onchoose: (model: ModelRef) => void;
  }

  let { model, note, unset = "Choose a model", class: look, placement, onchoose }: Props = $props();
  let anchor = $state<HTMLElement>();
  let popup = $state<Popup>();

  const name = $derived(model?.model ?? unset);

  function choose(chosen: ModelRef): void {
    popup?.close();
    onchoose(chosen);
  }
</script>

<button
  class={look}
  type="button"
  aria-label={`Model: ${name} ${note ?? ""}`.trim()}
  aria-haspopup="dialog"
  aria-expanded={!!anchor}
  onclick={(event) => (anchor = event.currentTarget)}
>
  <span class="grow ellipsis"><bdi>{name}</bdi> <bdi class="muted">{note}</bdi></span>
  <ChevronDown size={15} color="var(--muted)" />
</button>
{#if anchor}
  <Popup bind:this={popup} {anchor} {placement} onclose={() => (anchor = undefined)}>
    <div class="panel"><ModelPicker current={model} onchoose={choose} /></div>
  </Popup>
{/if}

<style>
  .grow {
    flex-basis: auto;
  }

  .panel {
    display: flex;
    inline-size: min(500px, 100vw - 20px);
    min-block-size: 0;
  }
</style>
