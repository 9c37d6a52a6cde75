<script lang="ts">
  import Cpu from "@lucide/svelte/icons/cpu";
  import KeyRound from "@lucide/svelte/icons/key-round";
  import Server from "@lucide/svelte/icons/server";
  import Zap from "@lucide/svelte/icons/zap";
  import { call } from "../api/call";
  import type { Finding, ModelRef, Preset } from "../api/types";
  import PageHeader from "../app/PageHeader.svelte";
  import { setup } from "../app/setup.svelte";
  import { importThreads, restoreBackup } from "../history/transfers";
  import { Attempt } from "../kit/attempt.svelte";
  import Problem from "../kit/Problem.svelte";
  import BuiltinModels from "../models/BuiltinModels.svelte";
  import ModelPicker from "../models/ModelPicker.svelte";
  import ProviderForm from "../providers/ProviderForm.svelte";

  type Step = "way" | "builtin" | "model" | Preset;

  let step = $state.raw<Step>(setup.providers.some(({ id }) => id !== "builtin") ? "model" : "way");
  let findings = $state.raw<Finding[]>([]);
  const attempt = new Attempt();
  void call("discover").then((found) => (findings = found));

  async function adopt(preset: string): Promise<void> {
    await call("adopt", { preset });
    await setup.refresh();
    step = "model";
  }

  function ways(presets: Preset[]) {
    const form = (preset: string) => () => (step = presets.find(({ id }) => id === preset) ?? "way");
    return [
      ...findings.map(({ preset, title, note }) => ({
        icon: Zap,
        title,
        note,
        verb: "Use it",
        action: () => attempt.run(() => adopt(preset)),
      })),
      {
        icon: KeyRound,
        title: "Use an API key",
        note: "OpenAI, Anthropic, Gemini and others. Kept in your keyring.",
        verb: "Add a key",
        action: form("openai"),
      },
      {
        icon: Cpu,
        title: "Run a model in Bobbin",
        note: "No account. One download, then it works offline.",
        verb: "Choose",
        action: () => (step = "builtin"),
      },
      {
        icon: Server,
        title: "Use another server",
        note: "Ollama, LM Studio, llama.cpp, vLLM, or your own gateway.",
        verb: "Set up",
        action: form("custom"),
      },
    ];
  }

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
      <div class={["column", { tall: step === "builtin" }]}>
        {#if step === "way"}
          <h1>Choose a model to talk to</h1>
          <p class="lead muted">Your threads stay on this computer. You can add more models later.</p>
          <div class="card">
            {#each ways(presets) as way, index (way.title)}
              <div class="way card-row">
                <span class="badge"><way.icon size={17} /></span>
                <p class="grow"><strong>{way.title}</strong><br /><span class="muted">{way.note}</span></p>
                <button class={["button", { primary: index === 0 }]} disabled={attempt.working} onclick={way.action}>
                  {way.verb}
                </button>
              </div>
            {/each}
          </div>
          {#if attempt.failure}<div class="after"><Problem failure={attempt.failure} /></div>{/if}
          <p class="after muted">
            Coming from elsewhere? <button class="link" onclick={importThreads}>Import your threads</button> from
            ChatGPT, Claude or Open WebUI, or <button class="link" onclick={restoreBackup}>restore a backup</button>.
          </p>
        {:else if step === "builtin"}
          <h1>Run a model in Bobbin</h1>
          <p class="lead muted">
            Models this small are weak: they know few facts, and often err. Nothing you write leaves this computer.
          </p>
          <BuiltinModels onready={finish} />
          <p class="after"><button class="link" onclick={() => (step = "way")}>Back</button></p>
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

  .column.tall {
    margin-block-start: 0;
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
