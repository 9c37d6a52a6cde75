<script lang="ts">
  import Field from "../kit/Field.svelte";
  import Fold from "../kit/Fold.svelte";
  import NumberField from "../kit/NumberField.svelte";
  import { PROTOCOLS, type Entries } from "./form";
  import SecretList from "./SecretList.svelte";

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
    <SecretList noun="Header" bind:entries={entries.headers} />
  </Fold>
</div>
