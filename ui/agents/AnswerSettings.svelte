<script lang="ts">
  import type { Generation, ToolChoice, ToolGrant } from "../api/types";
  import Field from "../kit/Field.svelte";
  import Fold from "../kit/Fold.svelte";
  import NumberField from "../kit/NumberField.svelte";
  import { EFFORTS } from "../models/efforts";

  let { generation = $bindable(), tools }: { generation: Generation; tools: ToolGrant[] } = $props();

  const choices: [label: string, choice: ToolChoice][] = $derived([
    ["As the model sees fit", { kind: "auto" }],
    ["Never", { kind: "none" }],
    ["Always start with a tool", { kind: "required" }],
    ...tools
      .filter(({ tool }) => !tool.startsWith("mcp:"))
      .map(({ tool }): [string, ToolChoice] => [`Always start with ${tool}`, { kind: "tool", name: tool }]),
  ]);

  let schema = $state(generation.output_schema ? JSON.stringify(generation.output_schema, null, 2) : "");
  let schemaProblem = $state("");

  function readSchema(): void {
    try {
      generation.output_schema = schema.trim() ? JSON.parse(schema) : null;
      schemaProblem = "";
    } catch (error) {
      schemaProblem = `Not saved. ${error instanceof Error ? error.message : ""}`;
    }
  }

  const gist = $derived(
    [
      generation.effort && `${EFFORTS[generation.effort].toLowerCase()} effort`,
      generation.temperature !== null && `temperature ${generation.temperature}`,
      generation.top_p !== null && `top P ${generation.top_p}`,
      generation.max_output_tokens && `up to ${generation.max_output_tokens} tokens`,
      generation.output_schema && "JSON",
    ].filter(Boolean),
  );
</script>

<Fold title="Reasoning and sampling" gist={gist.join(" · ") || "the model's defaults"}>
  <div class="fields">
    <Field label="Reasoning effort">
      <select class="input" bind:value={generation.effort}>
        <option value={null}>The model's default</option>
        {#each Object.entries(EFFORTS) as [value, name] (value)}<option {value}>{name}</option>{/each}
      </select>
    </Field>
    <Field label="Use tools">
      <select
        class="input"
        bind:value={
          () => JSON.stringify(generation.tool_choice), (choice) => (generation.tool_choice = JSON.parse(choice))
        }
      >
        {#each choices as [label, choice] (label)}<option value={JSON.stringify(choice)}>{label}</option>{/each}
      </select>
    </Field>
  </div>
  <div class="fields">
    <NumberField
      label="Temperature"
      hint="From 0 to 2"
      unset="The model's default"
      fractional
      bind:value={generation.temperature}
    />
    <NumberField
      label="Top P"
      hint="From 0 to 1"
      unset="The model's default"
      fractional
      bind:value={generation.top_p}
    />
    <NumberField
      label="Longest answer"
      hint="In tokens"
      unset="The model's default"
      bind:value={generation.max_output_tokens}
    />
  </div>
  <Field
    label="Answer as JSON"
    hint={schemaProblem || "A JSON Schema that every answer is checked against. Leave it empty for prose."}
  >
    <textarea class="schema input" rows="3" spellcheck="false" bind:value={schema} oninput={readSchema}></textarea>
  </Field>
</Fold>

<style>
  .schema {
    font: 12.5px/1.6 var(--mono);
  }
</style>
