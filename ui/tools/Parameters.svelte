<script lang="ts">
  import X from "@lucide/svelte/icons/x";
  import type { FieldKind, Parameter } from "../api/types";

  let { parameters = $bindable() }: { parameters: Parameter[] } = $props();

  const KINDS: Record<FieldKind, string> = {
    string: "Text",
    number: "Number",
    integer: "Whole number",
    boolean: "Yes or no",
    array: "List",
    object: "Object",
  };
</script>

<div class="section">
  <span class="label">Parameters</span>
  {#each parameters as parameter, index (parameter)}
    <div class="row wrap">
      <input
        class="name input"
        aria-label="Parameter name"
        placeholder="Name"
        spellcheck="false"
        bind:value={parameter.name}
      />
      <select class="input" aria-label="Parameter type" bind:value={parameter.kind}>
        {#each Object.entries(KINDS) as [value, name] (value)}<option {value}>{name}</option>{/each}
      </select>
      <input
        class="about input"
        dir="auto"
        aria-label="Parameter description"
        placeholder="What it is"
        bind:value={parameter.description}
      />
      <label class="row small"><input type="checkbox" bind:checked={parameter.required} />Required</label>
      <button
        class="icon-button"
        type="button"
        aria-label="Remove the parameter"
        onclick={() => parameters.splice(index, 1)}
      >
        <X size={16} />
      </button>
    </div>
  {/each}
  <p>
    <button
      class="link"
      type="button"
      onclick={() => parameters.push({ name: "", kind: "string", description: "", required: true })}
    >
      Add a parameter
    </button>
  </p>
</div>

<style>
  .name,
  select {
    inline-size: 140px;
  }

  .about {
    flex: 1 1 140px;
  }

  label {
    gap: 2px;
    accent-color: var(--accent);
  }
</style>
