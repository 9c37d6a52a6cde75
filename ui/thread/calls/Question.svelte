<script lang="ts">
  import { untrack } from "svelte";
  import { call } from "../../api/call";
  import type { OpenQuestion, Response } from "../../api/types";
  import { Attempt } from "../../kit/attempt.svelte";
  import { startingValues } from "../../kit/form-values";
  import FormFields from "../../kit/FormFields.svelte";
  import Problem from "../../kit/Problem.svelte";
  import Waiting from "./Waiting.svelte";

  let { question }: { question: OpenQuestion } = $props();

  const attempt = new Attempt();
  let values = $state(startingValues(untrack(() => question.fields)));

  const respond = (response: Response) => call("respond", { question: question.question_id, response });

  async function accept(): Promise<void> {
    if (question.url) await call("open_link", { url: question.url });
    await respond({ kind: "accept", values });
  }
</script>

<Waiting label="Question" note="your answer goes to its server">
  {#snippet heading()}<code class="verbatim">{question.title}</code> has a question{/snippet}
  <form class="stack" onsubmit={attempt.submits(accept)}>
    <p dir="auto">{question.message}</p>
    {#if question.url}<p class="verbatim">{question.url}</p>{/if}
    <FormFields fields={question.fields} bind:values />
    {#if attempt.failure}<Problem failure={attempt.failure} />{/if}
    <div class="row">
      <button class="button primary" disabled={attempt.working}>{question.url ? "Open the page" : "Answer"}</button>
      <span class="grow"></span>
      <button class="button" type="button" onclick={() => respond({ kind: "decline" })}>Decline</button>
    </div>
  </form>
</Waiting>

<style>
  form {
    gap: 12px;
    padding: 12px;
    overflow-wrap: anywhere;
  }
</style>
