<script lang="ts">
  import { keepsSaved, type KeyEntry } from "./form";

  interface Props {
    label: string;
    key: KeyEntry;
    placeholder: string;
    /** The variable that is usual for this key. */
    variable?: string | null;
    /** Offers to do without a saved key. */
    removable?: boolean;
  }

  let { label, key = $bindable(), placeholder, variable, removable = false }: Props = $props();

  /** A key must never become a variable's name, which is stored in plain text. */
  function move(place: KeyEntry["place"]): void {
    if ((place === "environment") !== (key.place === "environment"))
      key.text = place === "environment" ? (variable ?? "") : "";
    key.place = place;
  }
</script>

<div class="key row wrap grow">
  {#if key.place === "environment"}
    <input
      class="input"
      aria-label="{label}: variable"
      placeholder="The variable's name"
      spellcheck="false"
      bind:value={key.text}
    />
  {:else}
    <input
      class="input"
      type="password"
      autocomplete="off"
      aria-label={label}
      placeholder={key.place === "none" ? "" : keepsSaved(key) ? "Saved. Type to replace it" : placeholder}
      disabled={key.place === "none"}
      bind:value={key.text}
    />
  {/if}
  <select class="input" aria-label="{label}: where it is kept" bind:value={() => key.place, move}>
    <option value="keyring">In the keyring</option>
    <option value="environment">From a variable</option>
    <option value="memory">Until I quit</option>
    {#if removable && key.saved}<option value="none">No key</option>{/if}
  </select>
</div>

<style>
  input {
    flex: 1 1 160px;
  }

  select {
    inline-size: 156px;
  }
</style>
