<script lang="ts">
  import Play from "@lucide/svelte/icons/play";
  import { untrack } from "svelte";
  import { call } from "../api/call";
  import type { FormField, Trial } from "../api/types";
  import { Attempt } from "../kit/attempt.svelte";
  import { startingValues } from "../kit/form-values";
  import FormFields from "../kit/FormFields.svelte";
  import Problem from "../kit/Problem.svelte";
  import PlainText from "../thread/PlainText.svelte";

  let { name, fields }: { name: string; fields: FormField[] } = $props();

  const attempt = new Attempt();
  let values = $state(startingValues(untrack(() => fields)));
  let trial = $state.raw<Trial>();

  async function tryIt(): Promise<void> {
    trial = undefined;
    const current = Object.fromEntries(fields.map(({ name }) => [name, values[name] ?? null]));
    trial = await call("try_tool", { name, values: current });
  }
</script>

<form class="stack" onsubmit={attempt.submits(tryIt)}>
  <FormFields {fields} bind:values />
  <div class="row">
    <button class="button" disabled={attempt.working}><Play size={14} />Try</button>
    <span class="muted small" role="status">
      {attempt.working
        ? "Running…"
        : trial
          ? `${trial.is_error ? "It failed" : "It answered"} after ${trial.duration_ms} ms`
          : "This really calls it."}
    </span>
  </div>
  {#if attempt.failure}<Problem failure={attempt.failure} />{/if}
  {#if trial}
    <output class={{ failed: trial.is_error }}>
      <div class="verbatim"><PlainText text={trial.output || "(No output.)"} /></div>
      {#each trial.images as src, index (index)}<img {src} alt="Returned by the tool" />{/each}
    </output>
  {/if}
</form>

<style>
  form {
    gap: 12px;
  }

  output {
    padding: 10px 12px;
    border-radius: 8px;
    background: var(--sunken);
  }

  .verbatim {
    white-space: normal;
  }

  .failed {
    background: var(--bad-soft);
  }

  img {
    max-inline-size: 100%;
    margin-block-start: 8px;
  }
</style>
