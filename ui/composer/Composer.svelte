<script lang="ts">
  import ArrowUp from "@lucide/svelte/icons/arrow-up";
  import Square from "@lucide/svelte/icons/square";
  import { call, failureOf } from "../api/call";
  import type { ContextView, Failure, Recipient, Run, ThreadId } from "../api/types";
  import { navigation } from "../app/navigation.svelte";
  import { setup } from "../app/setup.svelte";
  import { count, dollars } from "../kit/format";
  import Problem from "../kit/Problem.svelte";
  import type { Draft } from "./draft.svelte";
  import RecipientPicker from "./RecipientPicker.svelte";
  import TextBox from "./TextBox.svelte";

  interface Props {
    draft: Draft;
    recipient: Recipient;
    /** The thread's live run. */
    run?: Run | null;
    context?: ContextView | null;
    onrecipient: (recipient: Recipient) => void;
    onsent: (thread: ThreadId) => void;
  }

  let { draft, recipient, run, context, onrecipient, onsent }: Props = $props();
  let box: TextBox;
  let failure = $state.raw<Failure>();

  const isEmpty = $derived(!/\S/.test(draft.text));
  const { over_budget, budget, cost } = $derived(setup.spending);

  async function send(): Promise<void> {
    if (isEmpty) return;
    failure = undefined;
    box.focus();
    try {
      onsent((await draft.send(recipient)).thread);
    } catch (error) {
      failure = failureOf(error);
    }
  }

  function stop(): void {
    box.focus();
    if (run) void call("stop", { run: run.id });
  }

  function changeRecipient(chosen: Recipient): void {
    failure = undefined;
    onrecipient(chosen);
    box.focus();
  }
</script>

<div class="composer column">
  {#if failure}<Problem {failure} />{/if}
  {#if over_budget}
    <p class="budget small" role="status">
      This month has cost {dollars(cost ?? 0)}, past your monthly amount of {dollars(budget ?? 0)}.
      <button class="link" onclick={() => navigation.go({ page: "settings" })}>Change the amount</button>
    </p>
  {/if}
  <div class="box">
    <TextBox
      bind:this={box}
      label="Message"
      placeholder={run ? "Write a message to send after this answer" : "Write a message"}
      bind:value={() => draft.text, (text) => (draft.text = text)}
      onsubmit={send}
      onescape={() => run?.status !== "requires_action" && stop()}
    />
    <div class="controls row">
      <RecipientPicker {recipient} onchange={changeRecipient} />
      <span class="grow"></span>
      {#if context?.window}
        <span class="fullness muted small" title="{count(context.used, 'token')} of {count(context.window, 'token')}">
          {Math.min(100, Math.ceil((100 * context.used) / context.window))}% of context
        </span>
      {/if}
      {#if run}<button class="button" title="Stop (Esc)" onclick={stop}><Square size={14} />Stop</button>{/if}
      {#if !run || !isEmpty}
        <button
          class="send button primary"
          aria-label={run ? "Queue" : "Send"}
          title="Enter sends, Shift-Enter starts a line"
          disabled={isEmpty}
          onclick={send}
        >
          <ArrowUp size={17} />
        </button>
      {/if}
    </div>
  </div>
</div>

<style>
  .composer {
    display: grid;
    flex: none;
    grid-template-columns: minmax(0, 1fr);
    gap: 8px;
    padding-block-end: 16px;
  }

  .box {
    padding-block: 13px 10px;
    padding-inline: 16px 5px;
    border: 1px solid var(--line);
    border-radius: 16px;
    background: var(--raised);
  }

  .box:has(:global(textarea:focus)) {
    border-color: var(--outline);
  }

  .controls {
    margin-block-start: 12px;
    margin-inline: -7px 6px;
  }

  .fullness {
    white-space: nowrap;
  }

  .send {
    inline-size: 32px;
    padding: 0;
  }

  .budget {
    padding: 7px 14px;
    border-radius: var(--radius);
    background: var(--bad-soft);
  }

  @media (width < 560px) {
    .fullness {
      display: none;
    }
  }
</style>
