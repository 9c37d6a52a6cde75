<script lang="ts">
  import Cpu from "@lucide/svelte/icons/cpu";
  import KeyRound from "@lucide/svelte/icons/key-round";
  import Server from "@lucide/svelte/icons/server";
  import { call } from "../api/call";
  import type { ModelRef, Preset } from "../api/types";
  import PageHeader from "../app/PageHeader.svelte";
  import { setup } from "../app/setup.svelte";
  import { importThreads, restoreBackup } from "../history/transfers";
  import ModelPicker from "../models/ModelPicker.svelte";
  import ProviderForm from "../providers/ProviderForm.svelte";

  const WAYS = [
    {
      icon: KeyRound,
      title: "Use an API key",
      note: "OpenAI, Anthropic, Gemini, Azure and others. Kept in your keyring.",
      verb: "Add a key",
      preset: "openai",
    },
    {
      icon: Cpu,
      title: "Use a server on this computer",
      note: "Ollama, LM Studio or llama.cpp.",
      verb: "Choose",
      preset: "ollama",
    },
    {
      icon: Server,
      title: "Use another server",
      note: "vLLM, LiteLLM, or your own gateway.",
      verb: "Set up",
      preset: "custom",
    },
  ];

  let step = $state.raw<"way" | Preset | "model">(setup.providers.length > 0 ? "model" : "way");
  let finishing = false;

  async function finish(model: ModelRef): Promise<void> {
    if (finishing) return;
    finishing = true;
    await call("add_assistant", { model }).finally(() => (finishing = false));
    await setup.refresh();
  }
</script>

<div class="page">
  <PageHeader />
  <div class="page-body">
    {#await call("presets") then presets}
      <div class="column">
        {#if step === "way"}
          <h1>Choose a model to talk to</h1>
          <p class="lead muted">Your threads stay on this computer. You can add more models later.</p>
          <div class="card">
            {#each WAYS as way, index (way.title)}
              <div class="way card-row">
                <span class="badge"><way.icon size={17} /></span>
                <p class="grow"><strong>{way.title}</strong><br /><span class="muted">{way.note}</span></p>
                <button
                  class={["button", { primary: index === 0 }]}
                  onclick={() => (step = presets.find(({ id }) => id === way.preset) ?? "way")}
                >
                  {way.verb}
                </button>
              </div>
            {/each}
          </div>
          <p class="after muted">
            Coming from elsewhere? <button class="link" onclick={importThreads}>Import your threads</button> from
            ChatGPT, Claude or Open WebUI, or <button class="link" onclick={restoreBackup}>restore a backup</button>.
          </p>
        {:else if step === "model"}
          <h1>Pick a model</h1>
          <p class="lead muted">Your first agent, Assistant, will use it. You can change that at any time.</p>
          <div class="card"><ModelPicker onchoose={finish} /></div>
          <p class="after"><button class="link" onclick={() => (step = "way")}>Add another provider</button></p>
        {:else}
          <h1>Connect to a provider</h1>
          <p class="lead muted">Bobbin checks the connection, and then lists its models.</p>
          <ProviderForm {presets} start={step} onsaved={() => (step = "model")}>
            <button class="button" type="button" onclick={() => (step = "way")}>Back</button>
          </ProviderForm>
        {/if}
      </div>
    {/await}
  </div>
</div>

<style>
  .column {
    --column: 612px;
    margin-block-start: max(0px, 30vh - 130px);
  }

  h1 {
    font-size: 28px;
    font-weight: 650;
    letter-spacing: -0.02em;
    line-height: 1.25;
  }

  .lead {
    margin-block: 8px 22px;
    font-size: 15px;
  }

  .way {
    gap: 14px;
    padding: 16px 18px;
  }

  .badge {
    display: grid;
    flex: none;
    place-items: center;
    inline-size: 36px;
    block-size: 36px;
    border-radius: 10px;
    background: var(--accent-soft);
    color: var(--accent);
  }

  .after {
    margin-block-start: 16px;
  }
</style>
