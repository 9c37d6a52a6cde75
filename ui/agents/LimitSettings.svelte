<script lang="ts">
  import type { ContextStrategy, RunLimits } from "../api/types";
  import Field from "../kit/Field.svelte";
  import Fold from "../kit/Fold.svelte";
  import { count } from "../kit/format";
  import NumberField from "../kit/NumberField.svelte";

  let { limits = $bindable(), knownWindow }: { limits: RunLimits; knownWindow: number | null } = $props();

  const USUAL_TURNS = 25;
  const USUAL_MESSAGES = 20;

  const STRATEGIES: Record<ContextStrategy["kind"], string> = {
    auto: "Leave out the middle",
    summarise: "Summarise the middle",
    last_messages: "Send only the last messages",
  };

  const context = $derived(limits.context);
  const gist = $derived(
    context.kind === "last_messages"
      ? `last ${count(context.count, "message")}`
      : { auto: "automatic context", summarise: "summarises" }[context.kind],
  );

  function setStrategy(kind: ContextStrategy["kind"]): void {
    limits.context = kind === "last_messages" ? { kind, count: USUAL_MESSAGES } : { kind };
  }
</script>

<Fold title="Context and limits" gist="{count(limits.max_turns, 'turn')} · {gist}">
  <div class="fields">
    <Field label="In a long thread">
      <select class="input" bind:value={() => context.kind, setStrategy}>
        {#each Object.entries(STRATEGIES) as [value, name] (value)}<option {value}>{name}</option>{/each}
      </select>
    </Field>
    {#if context.kind === "last_messages"}
      <NumberField
        label="Messages to send"
        unset={`${USUAL_MESSAGES}`}
        bind:value={
          () => context.count, (count) => (limits.context = { kind: "last_messages", count: count ?? USUAL_MESSAGES })
        }
      />
    {/if}
    <NumberField
      label="Context window"
      hint="In tokens"
      unset={knownWindow ? `${knownWindow}` : "Unknown"}
      bind:value={limits.context_window}
    />
  </div>
  <div class="fields">
    <NumberField
      label="Turn limit"
      hint="Model calls in one run"
      unset={`${USUAL_TURNS}`}
      bind:value={() => limits.max_turns, (turns) => (limits.max_turns = turns ?? USUAL_TURNS)}
    />
    <NumberField
      label="Prompt budget"
      hint="Tokens sent in one run"
      unset="No limit"
      bind:value={limits.max_prompt_tokens}
    />
    <NumberField
      label="Completion budget"
      hint="Tokens written in one run"
      unset="No limit"
      bind:value={limits.max_completion_tokens}
    />
  </div>
</Fold>
