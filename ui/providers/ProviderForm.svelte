<script lang="ts">
  import Check from "@lucide/svelte/icons/check";
  import { untrack, type Snippet } from "svelte";
  import { call, failureOf } from "../api/call";
  import type { Failure, Preset, Provider } from "../api/types";
  import { setup } from "../app/setup.svelte";
  import Field from "../kit/Field.svelte";
  import { focusFirstEmpty } from "../kit/focus";
  import { count } from "../kit/format";
  import Problem from "../kit/Problem.svelte";
  import { entriesFor, entriesOf, formOf } from "./form";
  import KeyInput from "./KeyInput.svelte";
  import MoreSettings from "./MoreSettings.svelte";

  interface Props {
    presets: Preset[];
    /** The provider to change, or the preset that a new one starts from. */
    start: Provider | Preset;
    onsaved: (provider: Provider) => void;
    /** More buttons. */
    children: Snippet;
  }

  let { presets, start, onsaved, children }: Props = $props();

  const first = untrack(() => start);
  const id = "retries" in first ? first.id : null;
  let entries = $state("retries" in first ? entriesOf(first) : entriesFor(first));
  let working = $state<"testing" | "saving">();
  let outcome = $state.raw<{ models: number } | { failure: Failure; canSaveAnyway: boolean }>();

  const preset = $derived(presets.find((preset) => preset.id === entries.preset));

  function choosePreset(id: string | null): void {
    const chosen = presets.find((preset) => preset.id === id);
    // The key is dropped too: it was meant for another service.
    if (chosen) entries = entriesFor(chosen);
  }

  async function attempt(kind: typeof working, work: () => Promise<void>): Promise<void> {
    [working, outcome] = [kind, undefined];
    try {
      await work();
    } catch (error) {
      const failure = failureOf(error);
      outcome = { failure, canSaveAnyway: !id && working === "testing" && failure.code !== "invalid_input" };
    }
    working = undefined;
  }

  async function test(): Promise<void> {
    outcome = { models: await call("test_provider", { id, form: formOf(entries) }) };
  }

  async function save(): Promise<void> {
    working = "saving";
    const provider = await call("save_provider", { id, form: formOf(entries) });
    await setup.refresh();
    onsaved(provider);
  }

  /** A new provider is tried first, so that a wrong key or address shows here and not in a thread. */
  function onsubmit(event: SubmitEvent): void {
    event.preventDefault();
    if (!working) void (id ? attempt("saving", save) : attempt("testing", () => test().then(save)));
  }

  /** A key that is plainly another service's is not sent to the one that happened to be chosen. */
  function checkPasted(event: Event): void {
    const isKey =
      event.target instanceof HTMLInputElement && event.target.type === "password" && event.target.ariaLabel === "Key";
    if (id || working || !isKey || !(event instanceof InputEvent && event.inputType === "insertFromPaste")) return;
    const { key } = entries;
    const owner = presets.find(({ key_prefix }) => key_prefix && key.text.trim().startsWith(key_prefix));
    if (owner && preset?.needs_key && entries.url === preset.url) entries = { ...entriesFor(owner), key };
    if (entries.url) void attempt("testing", test);
  }

  function keepUntilQuit(): void {
    for (const key of [entries.key, ...entries.headers.map((header) => header.value)]) {
      if (key.place === "keyring" && key.text) key.place = "memory";
    }
    void attempt("saving", save);
  }

  function useVariable(): void {
    entries.key = { ...entries.key, place: "environment", text: preset?.key_variable ?? "" };
    outcome = undefined;
  }
</script>

<form
  class="stack"
  {onsubmit}
  oninput={(event) => {
    outcome = undefined;
    checkPasted(event);
  }}
  {@attach !id && focusFirstEmpty}
>
  <div class="fields">
    {#if !id}
      <Field label="Service">
        <select class="input" bind:value={() => entries.preset, choosePreset}>
          {#each presets as { id, name } (id)}<option value={id}>{name}</option>{/each}
        </select>
      </Field>
    {/if}
    <Field label="Name"><input class="input" dir="auto" bind:value={entries.name} /></Field>
  </div>
  <Field label="Address">
    <input class="input" spellcheck="false" placeholder={preset?.url} bind:value={entries.url} />
  </Field>
  <div class="section">
    <div class="row">
      <span class="label grow">Key</span>
      {#if preset?.keys_page}<a class="link small" href={preset.keys_page} title={preset.keys_page}>Get a key</a>{/if}
    </div>
    <KeyInput
      label="Key"
      placeholder={preset?.needs_key ? "Paste your key" : "Only if the server asks for one"}
      variable={preset?.key_variable}
      removable
      bind:key={entries.key}
    />
  </div>
  <MoreSettings bind:entries />
  {#if outcome && "failure" in outcome}
    <Problem failure={outcome.failure}>
      {#if outcome.failure.code === "keyring_unavailable" && entries.key.text}
        <button class="button" type="button" onclick={keepUntilQuit}>Keep it until I quit</button>
        <button class="button" type="button" onclick={useVariable}>Use a variable</button>
      {:else if outcome.canSaveAnyway}
        <button class="button" type="button" onclick={() => attempt("saving", save)}>Save anyway</button>
      {/if}
    </Problem>
  {/if}
  <div class="row wrap">
    <button class="button primary" disabled={!!working}>{id ? "Save" : "Connect"}</button>
    <button class="button" type="button" disabled={!!working} onclick={() => attempt("testing", test)}>
      Test connection
    </button>
    <span class="row grow muted" role="status">
      {#if working}
        {working === "testing" ? "Connecting…" : "Saving…"}
      {:else if outcome && "models" in outcome}
        <Check size={16} color="var(--ok)" />It works: {count(outcome.models, "model")}
      {/if}
    </span>
    {@render children()}
  </div>
</form>

<style>
  a {
    text-decoration: none;
  }

  .section {
    gap: 5px;
  }
</style>
