<script lang="ts">
  import X from "@lucide/svelte/icons/x";
  import type { Check, Guardrail, Stage } from "../api/types";
  import Fold from "../kit/Fold.svelte";
  import ModelButton from "../models/ModelButton.svelte";

  let { rules = $bindable() }: { rules: Guardrail[] } = $props();

  const CHECKS: Record<Check, string> = {
    keys: "Keys",
    cards: "Card numbers",
    pattern: "A pattern",
    question: "A question",
  };
  const EXAMPLES: Partial<Record<Check, string>> = {
    pattern: "confidential",
    question: "Does this hold someone's home address?",
  };
  const STAGES: [Stage, string][] = [
    ["input", "Input"],
    ["output", "Output"],
    ["tools", "Tool calls"],
  ];

  const add = (check: Check) =>
    rules.push({
      check,
      text: EXAMPLES[check],
      stages: check === "question" ? ["input"] : ["input", "tools"],
      action: check === "question" ? "block" : "redact",
    });
</script>

<Fold title="Guardrails" gist={rules.map(({ check }) => CHECKS[check].toLowerCase()).join(" · ") || "none"}>
  {#each rules as rule, index (rule)}
    <div class="rule section" role="group" aria-label={CHECKS[rule.check]}>
      <div class="row wrap">
        <span class="label grow">{CHECKS[rule.check]}</span>
        {#each STAGES as [value, label] (value)}<label class="stage row">
            <input type="checkbox" {value} bind:group={rule.stages} />{label}
          </label>{/each}
        <select class="input compact" aria-label="Action" bind:value={rule.action}>
          <option value="block">Block</option><option value="redact">Redact</option>
        </select>
        <button class="icon-button" aria-label="Remove the guardrail" onclick={() => rules.splice(index, 1)}>
          <X size={15} />
        </button>
      </div>
      {#if rule.check === "pattern"}
        <input class="input verbatim" aria-label="Regular expression" spellcheck="false" bind:value={rule.text} />
      {:else if rule.check === "question"}
        <input class="input" dir="auto" aria-label="Question" bind:value={rule.text} />
        <div class="row muted small">
          <span class="grow"> It acts on a yes from this model: </span>
          <ModelButton
            class="chooser"
            placement="bottom-end"
            model={rule.model ?? null}
            unset="The agent's own"
            onchoose={(model) => (rule.model = model)}
          />
        </div>
      {/if}
    </div>
  {/each}
  <div class="row wrap">
    <span class="muted">Check for</span>
    {#each Object.entries(CHECKS) as [check, label] (check)}<button class="button" onclick={() => add(check as Check)}>
        {label}
      </button>{/each}
  </div>
  <p class="muted small">An answer whose output is checked shows only once it is whole and has passed.</p>
</Fold>

<style>
  .rule {
    padding-block-end: 14px;
    border-block-end: 1px solid var(--line);
  }
  .stage {
    gap: 3px;
    margin-inline-end: 4px;
  }
</style>
