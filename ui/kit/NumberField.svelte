<script lang="ts">
  import Field from "./Field.svelte";

  interface Props {
    label: string;
    hint?: string;
    /** What holds while it is empty. */
    unset: string;
    value: number | null;
    fractional?: boolean;
  }

  let { label, hint, unset, value = $bindable(), fractional = false }: Props = $props();
  let text = $state(value?.toString() ?? "");

  // A decimal comma is as good as a point. Thousands are written in too many ways to guess at.
  const isValid = $derived(
    (fractional ? /^\d*[.,]?\d*$/ : /^\d{0,9}$/).test(text.trim()) && !/^[.,]$/.test(text.trim()),
  );

  function oninput(): void {
    if (isValid) value = text.trim() ? Number(text.replace(",", ".")) : null;
  }
</script>

<Field {label} hint={isValid ? hint : `Not saved: write ${fractional ? "a number such as 0.7" : "digits only"}.`}>
  <input class="input" inputmode="decimal" placeholder={unset} aria-invalid={!isValid} bind:value={text} {oninput} />
</Field>

<style>
  [aria-invalid="true"] {
    border-color: var(--bad);
    outline-color: var(--bad);
  }
</style>
