<script lang="ts">
  import type { Colour } from "../api/types";

  let { colour = $bindable() }: { colour: Colour } = $props();

  const NAMES: Record<Colour, string> = {
    indigo: "Indigo",
    teal: "Teal",
    rust: "Rust",
    plum: "Plum",
    blue: "Blue",
    green: "Green",
    rose: "Rose",
    slate: "Slate",
  };
</script>

<div class="section" role="radiogroup" aria-label="Colour">
  <span class="label">Colour</span>
  <div class="swatches row wrap">
    {#each Object.entries(NAMES) as [value, name] (value)}
      <input
        type="radio"
        name="colour"
        {value}
        aria-label={name}
        title={name}
        style:color="var(--{value})"
        bind:group={colour}
      />
    {/each}
  </div>
</div>

<style>
  .section {
    gap: 5px;
  }

  .swatches {
    min-block-size: 35px;
    gap: 2px;
  }

  input {
    inline-size: 30px;
    block-size: 30px;
    margin: 0;
    padding: 2px;
    border: 2px solid transparent;
    border-radius: 50%;
    background: currentColor content-box;
    cursor: pointer;
    appearance: none;
  }

  input:checked {
    border-color: var(--text);
  }
</style>
