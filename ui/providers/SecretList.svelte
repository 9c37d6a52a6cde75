<script lang="ts">
  import X from "@lucide/svelte/icons/x";
  import type { NamedEntry } from "./form";
  import KeyInput from "./KeyInput.svelte";

  let { noun, entries = $bindable() }: { noun: "Header" | "Variable"; entries: NamedEntry[] } = $props();
</script>

<div class="section">
  <span class="label">{noun}s</span>
  {#each entries as entry, index (entry)}
    <div class="row">
      <input
        class="name input"
        aria-label="{noun} name"
        placeholder="Name"
        spellcheck="false"
        bind:value={entry.name}
      />
      <KeyInput label="{noun} value" placeholder="Value" bind:key={entry.value} />
      <button
        class="icon-button"
        type="button"
        aria-label="Remove the {noun.toLowerCase()}"
        onclick={() => entries.splice(index, 1)}
      >
        <X size={16} />
      </button>
    </div>
  {/each}
  <p>
    <button
      class="link"
      type="button"
      onclick={() => entries.push({ name: "", value: { place: "keyring", text: "" } })}
    >
      Add a {noun.toLowerCase()}
    </button>
  </p>
</div>

<style>
  .row {
    align-items: start;
  }

  .icon-button {
    margin-block-start: 4px;
  }

  .name {
    inline-size: 26%;
  }
</style>
