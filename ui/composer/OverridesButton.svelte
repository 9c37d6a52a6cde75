<script lang="ts">
  import SlidersHorizontal from "@lucide/svelte/icons/sliders-horizontal";
  import type { Overrides } from "../api/types";
  import Field from "../kit/Field.svelte";
  import Popup from "../kit/Popup.svelte";
  import { EFFORTS } from "../models/efforts";
  import ModelButton from "../models/ModelButton.svelte";
  import { noOverrides } from "./draft.svelte";

  let { overrides = $bindable() }: { overrides: Overrides } = $props();
  let anchor = $state<HTMLElement>();
  let popup = $state<Popup>();

  const gist = $derived(
    [
      overrides.model?.model,
      overrides.effort && `${EFFORTS[overrides.effort]} effort`,
      overrides.instructions && "instructions",
    ]
      .filter(Boolean)
      .join(" · "),
  );
</script>

<button
  class={gist ? "chip" : "icon-button"}
  aria-label="For this message only"
  title="For this message only"
  aria-haspopup="dialog"
  aria-expanded={!!anchor}
  onclick={(event) => (anchor = event.currentTarget)}
>
  <SlidersHorizontal size={15} />{#if gist}<span class="ellipsis">{gist}</span>{/if}
</button>
{#if anchor}
  <Popup bind:this={popup} {anchor} placement="top-start" onclose={() => (anchor = undefined)}>
    <div class="stack">
      <h2 class="label">For this message only</h2>
      <ModelButton
        class="input row"
        placement="top-start"
        model={overrides.model}
        unset="The thread's model"
        onchoose={(model) => (overrides.model = model)}
      />
      <Field label="Reasoning effort">
        <select class="input" bind:value={overrides.effort}>
          <option value={null}>The agent's</option>
          {#each Object.entries(EFFORTS) as [value, name] (value)}<option {value}>{name}</option>{/each}
        </select>
      </Field>
      <Field label="Extra instructions">
        <textarea class="input" rows="3" dir="auto" bind:value={overrides.instructions}></textarea>
      </Field>
      <div class="row">
        <button class="link grow" onclick={() => (overrides = noOverrides())}>Clear</button>
        <button class="button primary" onclick={() => popup?.close()}>Done</button>
      </div>
    </div>
  </Popup>
{/if}

<style>
  .stack {
    inline-size: min(340px, 100vw - 20px);
    gap: 12px;
    padding: 14px;
    overflow-y: auto;
  }
</style>
