<script lang="ts">
  import { onMount } from "svelte";
  import { navigation } from "../app/navigation.svelte";
  import PageHeader from "../app/PageHeader.svelte";
  import { preferences, ZOOMS } from "../app/preferences.svelte";
  import { setup } from "../app/setup.svelte";
  import Shortcuts from "../app/Shortcuts.svelte";
  import { tokensAndCost } from "../kit/format";
  import NumberField from "../kit/NumberField.svelte";
  import { overlay } from "../kit/overlay.svelte";
  import Providers from "../providers/Providers.svelte";
  import Instructions from "./Instructions.svelte";

  // This month's cost has changed with every answer since it was read.
  onMount(setup.refresh);
</script>

<div class="page">
  <PageHeader><h1>Settings</h1></PageHeader>
  <div class="page-body">
    <div class="column stack">
      <Providers />
      <Instructions />
      <section class="section">
        <div class="row">
          <h2 class="label grow">Window</h2>
          <button class="link" onclick={() => overlay.show(Shortcuts, {})}>Keyboard shortcuts</button>
        </div>
        <div class="card">
          <label class="card-row">
            <span class="grow">Theme</span>
            <select
              class="input compact"
              bind:value={() => preferences.value.theme, (theme) => preferences.change({ theme })}
            >
              <option value="system">As the system</option>
              <option value="light">Light</option>
              <option value="dark">Dark</option>
            </select>
          </label>
          <label class="card-row">
            <span class="grow">Zoom</span>
            <select
              class="input compact"
              bind:value={() => preferences.value.zoom, (zoom) => preferences.change({ zoom })}
            >
              {#each ZOOMS as zoom (zoom)}<option value={zoom}>{Math.round(zoom * 100)}%</option>{/each}
            </select>
          </label>
          <label class="card-row">
            <span class="grow">A key for a new thread, from any program</span>
            <select
              class="input compact"
              bind:value={() => preferences.value.global_key, (global_key) => preferences.change({ global_key })}
            >
              <option value={null}>None</option>
              {#each ["Ctrl+Alt+Space", "Ctrl+Shift+Space", "Alt+Shift+Space", "Ctrl+Alt+B"] as key (key)}<option
                  value={key}
                >
                  {key}
                </option>{/each}
            </select>
          </label>
          <label class="card-row">
            <span class="grow">Let the model title new threads <span class="muted">one small extra call</span></span>
            <input
              class="switch"
              type="checkbox"
              role="switch"
              bind:checked={() => setup.settings.model_titles, (model_titles) => setup.changeSettings({ model_titles })}
            />
          </label>
        </div>
      </section>
      <section class="section">
        <h2 class="label">Cost</h2>
        <div class="card">
          <p class="card-row">
            <span class="grow">This month</span>
            <span class="muted">{setup.spending.usage?.input ? tokensAndCost(setup.spending) : "nothing yet"}</span>
            <button class="link" onclick={() => navigation.go({ page: "usage" })}>Show the usage</button>
          </p>
          <div class="budget">
            <NumberField
              label="Warn me past this amount a month"
              hint="In US dollars. Models whose price is unknown do not count."
              unset="No warning"
              fractional
              bind:value={
                () => setup.settings.monthly_budget, (monthly_budget) => setup.changeSettings({ monthly_budget })
              }
            />
          </div>
        </div>
      </section>
      <p class="muted">
        Backups, retention and the trash are under <button
          class="link"
          onclick={() => navigation.go({ page: "history", tab: "storage" })}
        >
          History
        </button>.
      </p>
    </div>
  </div>
</div>

<style>
  .stack {
    gap: 24px;
  }

  .card-row .grow .muted {
    margin-inline-start: 6px;
  }

  .budget {
    padding: 10px 12px;
  }

  .budget :global(.label) {
    font-weight: var(--weight);
  }

  .budget :global(input) {
    max-inline-size: 180px;
  }
</style>
