<script lang="ts">
  import X from "@lucide/svelte/icons/x";
  import { untrack } from "svelte";
  import { coalesced } from "../api/call";
  import { setup } from "../app/setup.svelte";
  import { Attempt } from "../kit/attempt.svelte";
  import Field from "../kit/Field.svelte";
  import Problem from "../kit/Problem.svelte";

  let about_me = $state(untrack(() => setup.settings.about_me));
  let prompts = $state(untrack(() => setup.settings.prompts));
  const attempt = new Attempt();

  const save = coalesced(() =>
    attempt.run(() => setup.changeSettings({ about_me, prompts: prompts.filter(({ name, text }) => name || text) })),
  );

  function remove(index: number): void {
    prompts = prompts.toSpliced(index, 1);
    void save();
  }
</script>

<div class="stack" oninput={save}>
  <Field label="About me" hint="Every agent is told this, and today's date.">
    <textarea
      class="input"
      rows="3"
      dir="auto"
      placeholder="Who you are, and how you like your answers"
      bind:value={about_me}></textarea>
  </Field>
  <section class="section" aria-label="Saved prompts">
    <div class="row">
      <h2 class="label grow">Saved prompts</h2>
      <button class="link" onclick={() => prompts.push({ name: "", text: "" })}>Add a prompt</button>
    </div>
    <div class="card">
      {#each prompts as prompt, index (prompt)}
        <div class="prompt card-row">
          <input class="input" dir="auto" aria-label="Name of the prompt" placeholder="name" bind:value={prompt.name} />
          <textarea
            class="input"
            rows="2"
            dir="auto"
            aria-label="Text of the prompt"
            placeholder="What /name writes"
            bind:value={prompt.text}></textarea>
          <button class="icon-button" aria-label="Remove the prompt {prompt.name}" onclick={() => remove(index)}>
            <X size={15} />
          </button>
        </div>
      {:else}
        <p class="card-row muted">None yet. Type / in the message box to use one.</p>
      {/each}
    </div>
  </section>
  {#if attempt.failure}<Problem failure={attempt.failure} />{/if}
</div>

<style>
  .prompt {
    align-items: start;
    padding-block: 10px;
  }
  input {
    flex: 0 0 150px;
  }
</style>
