<script lang="ts">
  import X from "@lucide/svelte/icons/x";
  import Field from "../kit/Field.svelte";
  import Fold from "../kit/Fold.svelte";
  import NumberField from "../kit/NumberField.svelte";
  import { PROTOCOLS, type Entries } from "./form";
  import KeyInput from "./KeyInput.svelte";

  let { entries = $bindable() }: { entries: Entries } = $props();
</script>

<div class="card">
  <Fold title="More" gist={PROTOCOLS[entries.protocol]}>
    <div class="fields">
      <Field label="Protocol">
        <select class="input" bind:value={entries.protocol}>
          {#each Object.entries(PROTOCOLS) as [value, name] (value)}<option {value}>{name}</option>{/each}
        </select>
      </Field>
      <NumberField label="Retries" unset="3" bind:value={entries.retries} />
    </div>
    <Field
      label="Certificate file"
      hint="A PEM file, for a server with a private authority. The system's are always trusted."
    >
      <input class="input" spellcheck="false" placeholder="None" bind:value={entries.ca_file} />
    </Field>
    <div class="section">
      <span class="label">Headers</span>
      {#each entries.headers as header, index (header)}
        <div class="row">
          <input
            class="name input"
            aria-label="Header name"
            placeholder="Name"
            spellcheck="false"
            bind:value={header.name}
          />
          <KeyInput label="Header value" placeholder="Value" bind:key={header.value} />
          <button
            class="icon-button"
            type="button"
            aria-label="Remove the header"
            onclick={() => entries.headers.splice(index, 1)}
          >
            <X size={16} />
          </button>
        </div>
      {/each}
      <p>
        <button
          class="link"
          type="button"
          onclick={() => entries.headers.push({ name: "", value: { place: "keyring", text: "" } })}
        >
          Add a header
        </button>
      </p>
    </div>
  </Fold>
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
