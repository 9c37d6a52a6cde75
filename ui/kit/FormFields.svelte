<script lang="ts">
  import type { FormField, JsonValue } from "../api/types";
  import Field from "./Field.svelte";
  import type { Values } from "./form-values";
  import { isolated } from "./format";

  let { fields, values = $bindable() }: { fields: FormField[]; values: Values } = $props();

  const labelOf = ({ title, required }: FormField) => (required ? title : `${isolated(title)} (optional)`);

  function picked(name: string): JsonValue[] {
    const value = values[name];
    return Array.isArray(value) ? value : [];
  }

  function pick(name: string, value: JsonValue, on: boolean): void {
    const chosen = [...picked(name).filter((other) => other !== value), ...(on ? [value] : [])];
    values[name] = chosen.length > 0 ? chosen : null;
  }
</script>

{#if fields.length > 0}
  <div class="fields">
    {#each fields as field (field.name)}
      {const { name, kind, choices, description } = $derived(field)}
      {#if kind === "array" && choices.length > 0}
        <div class="section" role="group" aria-label={field.title}>
          <span class="label">{labelOf(field)}</span>
          <div class="row wrap">
            {#each choices as { value, title }, index (index)}
              <label class="choice row">
                <input
                  type="checkbox"
                  bind:checked={() => picked(name).includes(value), (on) => pick(name, value, on)}
                />
                {title}
              </label>
            {/each}
          </div>
        </div>
      {:else}
        <Field label={labelOf(field)} hint={description}>
          {#if choices.length > 0}
            <select class="input" bind:value={values[name]}>
              <option value={null}></option>
              {#each choices as { value, title }, index (index)}<option {value}>{title}</option>{/each}
            </select>
          {:else if kind === "boolean"}
            <input
              class="switch"
              type="checkbox"
              role="switch"
              bind:checked={() => values[name] === true, (on) => (values[name] = on)}
            />
          {:else}
            <input
              class="input"
              dir="auto"
              spellcheck="false"
              placeholder={{
                string: "",
                number: "A number",
                integer: "A whole number",
                array: "A JSON list",
                object: "A JSON object",
              }[kind]}
              bind:value={values[name]}
            />
          {/if}
        </Field>
      {/if}
    {/each}
  </div>
{/if}

<style>
  .fields {
    grid-template-columns: repeat(auto-fit, minmax(min(260px, 100%), 1fr));
  }

  .choice {
    gap: 3px;
    accent-color: var(--accent);
  }
</style>
