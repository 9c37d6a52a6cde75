<script lang="ts">
  import type { Run, ShownMessage } from "../api/types";
  import { tokensAndCost, tokensInAndOut, when } from "../kit/format";
  import Aside from "./Aside.svelte";
  import Byline from "./Byline.svelte";
  import MessageActions from "./MessageActions.svelte";
  import type { OpenThread } from "./open.svelte";
  import Parts from "./Parts.svelte";
  import Stepper from "./Stepper.svelte";

  interface Props {
    open: OpenThread;
    message: ShownMessage;
    /** Whether the message above is part of the same answer. */
    continues: boolean;
    /** Its run, while that is live. */
    run: Run | null;
  }

  let { open, message, continues, run }: Props = $props();

  const hasText = $derived(message.parts.some((part) => part.type === "markdown"));
  const isLast = $derived(message.depth + 1 === open.snapshot?.length);
  const callsTools = $derived(message.parts.some((part) => part.type === "call"));
</script>

{#snippet stepper()}{#if message.fork}<Stepper {open} fork={message.fork} />{/if}{/snippet}

{#if message.status === "abandoned"}
  {@render stepper()}
  <Aside label="An attempt that broke off"><Parts {message} {run} /></Aside>
{:else}
  {#if message.author && !continues}<Byline
      author={message.author}
      time={message.created_at}
      children={stepper}
    />{:else}{@render stepper()}{/if}
  <Parts {message} {run} />
  {#if message.status !== "in_progress" && (hasText || !callsTools || (isLast && !run))}
    <div class={["meta row muted small", { last: isLast }]}>
      <MessageActions {open} {message} />
      {#if continues}<time>{when(message.created_at)}</time>{/if}
      {#if message.spend}<span title={tokensInAndOut(message.spend)}>{tokensAndCost(message.spend)}</span>{/if}
    </div>
  {/if}
{/if}

<style>
  .meta {
    block-size: 28px;
    margin-block-start: 2px;
    -webkit-user-select: none;
    user-select: none;
  }

  .meta :global(.actions) {
    margin-inline: -6px -2px;
  }

  time + span::before {
    margin-inline-end: 8px;
    content: "·";
  }

  /* With :last-of-type, WebKit would style every row again whenever one is added or let go. */
  :global(article:not(:hover, :focus-within)) > .meta:not(.last) {
    opacity: 0;
  }
</style>
