<script lang="ts">
  import { call } from "../api/call";
  import type { Provider, ProviderId } from "../api/types";
  import { setup } from "../app/setup.svelte";
  import Confirm from "../kit/Confirm.svelte";
  import Fold from "../kit/Fold.svelte";
  import { isolated } from "../kit/format";
  import { toasts } from "../kit/toasts.svelte";
  import BuiltinModels from "../models/BuiltinModels.svelte";
  import ProviderForm from "./ProviderForm.svelte";

  let editing = $state<ProviderId | "new">();
  let removing = $state.raw<Provider>();

  function saved(provider: Provider): void {
    editing = undefined;
    toasts.show({ text: `Saved ${isolated(provider.name)}` });
  }

  function toggle(id: ProviderId, open: boolean): void {
    if (open || editing === id) editing = open ? id : undefined;
  }
</script>

{#await call("presets") then presets}
  <section class="section" aria-label="Providers">
    <div class="row">
      <h2 class="label grow">Providers</h2>
      {#if editing !== "new"}<button class="link" onclick={() => (editing = "new")}>Add a provider</button>{/if}
    </div>
    <div class="card">
      {#each setup.providers.filter(({ id }) => id !== "builtin") as provider (provider.id)}
        <Fold
          title={provider.name}
          gist={provider.url}
          bind:open={() => editing === provider.id, (open) => toggle(provider.id, open)}
        >
          <ProviderForm {presets} start={provider} onsaved={saved}>
            <button class="button" type="button" onclick={() => (removing = provider)}>Remove…</button>
          </ProviderForm>
        </Fold>
      {/each}
      <Fold title="Models in Bobbin" gist="no account; they run on this computer">
        <p class="muted small">Models this small are weak: they know few facts, and often err.</p>
        <BuiltinModels />
      </Fold>
    </div>
    {#if editing === "new" && presets[0]}
      <div class="card">
        <div class="new stack">
          <h3 class="label">A new provider</h3>
          <ProviderForm {presets} start={presets[0]} onsaved={saved}>
            <button class="button" type="button" onclick={() => (editing = undefined)}>Cancel</button>
          </ProviderForm>
        </div>
      </div>{/if}
  </section>
{/await}

{#if removing}
  {const { id, name, key } = $derived(removing)}
  {const users = $derived(setup.agents.filter((agent) => agent.model?.provider === id).map((agent) => agent.name))}
  <Confirm
    title="Remove {isolated(name)}?"
    verb="Remove"
    action={() => call("remove_provider", { id }).finally(setup.refresh)}
    onclose={() => (removing = undefined)}
  >
    Its address goes{key?.place.kind === "keyring" ? ", and its key is taken out of the keyring" : ""}. Your threads
    stay.
    {#if users.length > 0}{users.map(isolated).join(", ")} will need another model.{/if}
  </Confirm>
{/if}

<style>
  .new {
    padding: 14px 12px;
  }
</style>
