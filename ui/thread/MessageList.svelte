<script lang="ts">
  import ArrowDown from "@lucide/svelte/icons/arrow-down";
  import { untrack } from "svelte";
  import type { Snapshot } from "../api/types";
  import { highlight } from "../search/highlights";
  import Activity from "./Activity.svelte";
  import AgentMessage from "./AgentMessage.svelte";
  import Question from "./calls/Question.svelte";
  import Undo from "./calls/Undo.svelte";
  import Comparison from "./Comparison.svelte";
  import ContextMark from "./ContextMark.svelte";
  import { continues } from "./growth";
  import MessageEditor from "./MessageEditor.svelte";
  import type { OpenThread } from "./open.svelte";
  import Shortfall from "./Shortfall.svelte";
  import Stepper from "./Stepper.svelte";
  import UserMessage from "./UserMessage.svelte";
  import { Viewport } from "./viewport.svelte";

  let { open, snapshot }: { open: OpenThread; snapshot: Snapshot } = $props();
  let scroller: HTMLElement;
  let content: HTMLElement;
  let viewport = $state.raw<Viewport>();

  $effect(() => {
    const created = new Viewport(open, scroller, content);
    viewport = created;
    return () => created.close();
  });

  function settle(): void {
    void open.messages;
    const current = viewport;
    untrack(() => current?.settle());
  }
  // Before the rows change too: a scroll that has not been reported yet is lost if the content shrinks under it.
  $effect.pre(settle);
  $effect(settle);

  $effect(() => {
    const [{ target }, current] = [open, viewport];
    if (target && current) return untrack(() => highlight(content, target, (what) => current.show(what)));
  });

  $effect(() => {
    if (open.branchings > 0) untrack(toEnd);
  });

  export function toEnd(): void {
    open.target = undefined;
    void viewport?.toEnd();
  }

  const run = $derived(open.liveRun);
  const shown = $derived(open.messages.filter(({ depth }) => depth < (snapshot.comparing?.[1] ?? Infinity)));
  const last = $derived(open.messages.at(-1));
  const isConsulting = $derived(
    last?.parts.some((part) => part.type === "call" && part.call.state.status === "consulting"),
  );
  const isWriting = $derived(last?.status === "in_progress");

  function onkeydown(event: KeyboardEvent): void {
    const isTyping = event.target instanceof Element && event.target.closest("input, textarea, dialog");
    const pages = { PageUp: -1, PageDown: 1 }[event.key];
    if (
      pages &&
      event.target instanceof HTMLTextAreaElement &&
      event.target.scrollHeight <= event.target.clientHeight
    ) {
      scroller.scrollBy({ top: pages * 0.9 * scroller.clientHeight });
    } else if (event.key === "Home" && !isTyping) void viewport?.toStart();
    else if (event.key === "End" && !isTyping) toEnd();
    else return;
    event.preventDefault();
  }
</script>

<svelte:window {onkeydown} />

<div class="frame">
  <!-- svelte-ignore a11y_no_noninteractive_tabindex (a region that scrolls has to take the keyboard) -->
  <section bind:this={scroller} aria-label="Messages" tabindex="0">
    <div class="messages column" bind:this={content}>
      {#each shown as message, index (message.id)}
        <article data-depth={message.depth} data-role={message.role} data-status={message.status}>
          {#if message.depth > 0 && message.depth === snapshot.context?.start}<ContextMark
              context={snapshot.context}
            />{/if}
          {#if message.status === "deleted"}
            <p class="deleted row muted small">
              This message was deleted. {#if message.fork}<Stepper {open} fork={message.fork} />{/if}
            </p>
          {:else if open.editing === message.id}
            <MessageEditor {open} {message} />
          {:else if message.role === "user"}
            <UserMessage {open} {message} />
          {:else}
            <AgentMessage
              {open}
              {message}
              continues={continues(shown[index - 1], message)}
              run={message.run_id === run?.id ? run : null}
            />
          {/if}
          {#if message.shortfall && !snapshot.comparing && !(run && message.depth === snapshot.length - 1)}
            <Shortfall shortfall={message.shortfall} canResume={message.depth === snapshot.length - 1} />
          {/if}
          {#if message.undo}
            <Undo run={message.undo[0]} stage={message.undo[1]} disabled={!!run} ondone={() => open.reload()} />
          {/if}
        </article>
      {/each}
      {#if open.hasEnd && snapshot.comparing}<Comparison
          {open}
          runs={snapshot.comparing[0]}
        />{:else if open.hasEnd && !run && snapshot.newest.fork_after}<p class="deleted row">
          <Stepper {open} fork={snapshot.newest.fork_after} />
        </p>{/if}
      {#if open.hasEnd && snapshot.questions.length > 0}
        {#each snapshot.questions as question (question.question_id)}<Question {question} />{/each}
      {:else if run && run.status !== "requires_action" && open.hasEnd && !isWriting && !snapshot.comparing && !isConsulting}
        <Activity {run} delay={snapshot.delay} continues={continues(last, { run_id: run.id, author: run.author })} />
      {/if}
    </div>
  </section>
  {#if viewport?.isAway}
    <button class="to-end icon-button" aria-label="Go to the end" title="Go to the end" onclick={toEnd}>
      <ArrowDown size={17} />
    </button>
  {/if}
  <p class="unseen" role="status">{run ? `${run.author.agent} is answering` : ""}</p>
</div>

<style>
  .frame {
    position: relative;
    flex: 1;
    min-block-size: 0;
  }

  section {
    block-size: 100%;
    /* Mirrors the scroll bar, so that the column lines up with the composer. */
    padding-inline-start: 11px;
    overflow: hidden scroll;
    contain: strict;
    outline-offset: -2px;
  }

  .messages {
    position: relative;
    inline-size: min(100% - 18px, var(--column));
    padding-block: 8px 24px;
  }

  article {
    display: flow-root;
  }

  .deleted {
    margin-block: 12px;
  }

  .to-end {
    position: absolute;
    inset-block-end: 12px;
    inset-inline-start: calc(50% - 17px);
    inline-size: 34px;
    block-size: 34px;
    border: 1px solid var(--line);
    border-radius: 50%;
    background: var(--raised);
    color: var(--text);
  }
</style>
