<script lang="ts">
  import { onDestroy } from "svelte";
  import { call } from "../api/call";
  import type { BuiltinModels, ModelRef, Quote } from "../api/types";
  import { setup } from "../app/setup.svelte";
  import { jobs } from "../history/jobs.svelte";
  import { Attempt } from "../kit/attempt.svelte";
  import Confirm from "../kit/Confirm.svelte";
  import Dialog from "../kit/Dialog.svelte";
  import { bytes } from "../kit/format";
  import Problem from "../kit/Problem.svelte";
  import { toasts } from "../kit/toasts.svelte";

  /** `onready` gets a model that has been downloaded or chosen. */
  let { onready }: { onready?: (model: ModelRef) => unknown } = $props();
  let models = $state.raw<BuiltinModels>();
  let quote = $state.raw<Quote>();
  let removing = $state<string>();
  let typed = $state("");
  let isShown = true;
  const attempt = new Attempt();

  onDestroy(() => (isShown = false));
  $effect(() => {
    void jobs.all.length;
    void load();
  });

  const load = async () => (models = await call("builtin_models"));

  const rows = $derived.by(() => {
    const { installed = [], suggestions = [] } = models ?? {};
    const names = new Set([...installed, ...suggestions].map(({ name }) => name));
    const named = (name: string) => ({
      name,
      here: installed.find((one) => one.name === name),
      offer: suggestions.find((one) => one.name === name),
    });
    return [...names].map(named);
  });

  const askSize = (name: string) => attempt.run(async () => (quote = await call("quote_model", { name })));

  /** A download goes on when the page is left. */
  async function obtain(getting: Promise<ModelRef | null>): Promise<void> {
    await attempt.run(async () => {
      const model = await getting;
      await Promise.all([load(), setup.refresh()]);
      if (model && onready) await onready(model);
      else if (model) toasts.show({ text: "The model is ready", detail: model.model });
    });
    if (attempt.failure && !isShown) toasts.fail(attempt.failure);
  }

  const pull = (name: string) => obtain(jobs.run("Downloading", (job) => call("pull_model", { job, name }), name));
</script>

<div class="section">
  <div class="card">
    {#each rows as { name, here, offer } (name)}
      {const job = $derived(jobs.all.find(({ model }) => model === name))}
      <div class="model card-row">
        <p class="grow">
          <strong>{offer?.title ?? name}</strong>
          {#if offer?.recommended}<span class="recommended small">Recommended for this computer</span>{/if}<br />
          <span class="muted small">
            {#if here?.is_complete}{bytes(here.bytes)}{here.is_linked
                ? ", your own file"
                : " on disk"}{:else if offer}{bytes(offer.download_bytes)}{/if}
            {#if offer}· {offer.fits ? offer.note : "Needs more memory than this computer has."}{/if}
          </span>
        </p>
        {#if job}
          <span class="muted small">{job.title}</span><progress aria-label={job.title} value={job.progress ?? 0}
          ></progress>
          <button class="button" onclick={() => call("cancel_job", { job: job.id })}>Cancel</button>
        {:else}
          {#if here}<button class="button" aria-label="Remove {name}" onclick={() => (removing = name)}>
              Remove…
            </button>{/if}
          {#if !here?.is_complete}
            <button
              class={["button", { primary: offer?.recommended }]}
              aria-label="{here ? 'Resume' : 'Download'} {name}"
              disabled={attempt.working}
              onclick={() => askSize(name)}
            >
              {here ? "Resume…" : "Download…"}
            </button>
          {:else if onready}
            <button
              class="button primary"
              onclick={() => obtain(Promise.resolve({ provider: "builtin", model: name }))}
            >
              Use it
            </button>
          {/if}
        {/if}
      </div>
    {/each}
    <form class="card-row" onsubmit={attempt.submits(async () => (quote = await call("quote_model", { name: typed })))}>
      <input
        class="input"
        aria-label="Another model"
        placeholder="Another, by its name at Hugging Face"
        spellcheck="false"
        bind:value={typed}
      />
      {#if typed.trim()}<button class="button">Download…</button>{:else}<button
          class="button"
          type="button"
          onclick={() => obtain(call("link_model"))}
        >
          Use a GGUF file…
        </button>{/if}
    </form>
  </div>
  {#if attempt.failure}<Problem failure={attempt.failure} />{/if}
</div>

{#if quote}
  {const { name, download_bytes, disk_bytes, memory_bytes, caution } = $derived(quote)}
  <Dialog title="Download {bytes(download_bytes)}?" onclose={() => (quote = undefined)}>
    <p>
      {name} comes from Hugging Face. Once ready, it takes {bytes(disk_bytes)} of disk, and about {bytes(memory_bytes)} of
      memory while it runs.
    </p>
    {#if caution}<Problem failure={{ advice: caution, detail: null }} />{/if}
    {#snippet buttons(close)}
      <button class="button" onclick={close}>Cancel</button>
      <button
        class="button primary"
        onclick={() => {
          void pull(name);
          close();
        }}
      >
        Download
      </button>
    {/snippet}
  </Dialog>
{:else if removing}
  {const name = $derived(removing)}
  <Confirm
    title="Remove {name}?"
    verb="Remove"
    action={() => call("remove_model", { name }).then(load)}
    onclose={() => (removing = undefined)}
  >
    Its download is deleted, and agents that use it need another model. A file of your own stays where it is.
  </Confirm>
{/if}

<style>
  .model {
    padding-block: 9px;
  }
  .recommended {
    margin-inline-start: 6px;
    color: var(--accent);
    font-weight: 550;
  }
  progress {
    inline-size: 110px;
  }
</style>
