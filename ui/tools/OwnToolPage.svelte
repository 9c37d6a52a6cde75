<script lang="ts">
  import { untrack } from "svelte";
  import { call } from "../api/call";
  import type { OwnToolState } from "../api/types";
  import PageHeader from "../app/PageHeader.svelte";
  import { Attempt } from "../kit/attempt.svelte";
  import Field from "../kit/Field.svelte";
  import { focusFirstEmpty } from "../kit/focus";
  import Problem from "../kit/Problem.svelte";
  import { namedEntries } from "../providers/form";
  import { entriesOf, formOf } from "./connector";
  import Parameters from "./Parameters.svelte";
  import Removal from "./Removal.svelte";
  import TargetFields from "./TargetFields.svelte";
  import TryIt from "./TryIt.svelte";

  /** Without a tool, it makes a new one. */
  let { tool, onsaved }: { tool?: OwnToolState; onsaved: (name: string) => Promise<void> } = $props();

  const first = untrack(() => tool);
  const attempt = new Attempt();
  let entries = $state(entriesOf(first?.config.name, first?.target, first?.config.secrets));
  let description = $state(first?.config.description ?? "");
  let parameters = $state(first?.config.parameters ?? []);

  const form = $derived({ ...formOf(entries), description, parameters });
  let savedForm = $state(untrack(() => first && JSON.stringify(form)));
  const isSaved = $derived(savedForm === JSON.stringify(form));

  async function save(): Promise<void> {
    const { name, secrets } = await call("save_own_tool", { form, is_new: !tool });
    entries.secrets = namedEntries(secrets);
    savedForm = JSON.stringify(form);
    await onsaved(name);
  }
</script>

<PageHeader>
  <h1 class="grow ellipsis">{tool?.config.name ?? "New tool"}</h1>
  {#if isSaved}<span class="muted small" role="status">Saved</span>{/if}
  <button class="button primary" form="tool" disabled={attempt.working || isSaved}>Save</button>
  {#if tool}<Removal name={entries.name} action={() => call("remove_own_tool", { name: entries.name })} />{/if}
</PageHeader>
<div class="page-body">
  <div class="column stack">
    {#if attempt.failure}<Problem failure={attempt.failure} />{/if}
    <form class="stack" id="tool" onsubmit={attempt.submits(save)} {@attach !first && focusFirstEmpty}>
      <TargetFields bind:entries of="tool" isNew={!tool} />
      <Field label="Description" hint="The model goes by this to decide when to use the tool.">
        <input class="input" dir="auto" placeholder="Returns a random topic for a joke" bind:value={description} />
      </Field>
      <Parameters bind:parameters />
    </form>
    <section class="card" aria-label="Try it">
      <div class="trial">
        {#if tool && isSaved}<TryIt name={tool.config.name} fields={tool.fields} />{:else}<p class="muted">
            Save the tool to try it.
          </p>{/if}
      </div>
    </section>
  </div>
</div>

<style>
  .trial {
    padding: 12px;
  }
</style>
