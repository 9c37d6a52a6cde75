<script lang="ts">
  import { call } from "../api/call";
  import type { Span, StepId } from "../api/types";
  import { count, elapsed, number, tokensAndCost, tokensInAndOut } from "../kit/format";
  import { overlay } from "../kit/overlay.svelte";
  import { toasts } from "../kit/toasts.svelte";
  import Verbatim from "./Verbatim.svelte";

  let { span }: { span: Span } = $props();

  const shares = $derived.by(() => {
    if (!span.prompt) return [];
    const { instructions, tools, tool_count, messages, message_count, left_out } = span.prompt;
    return [
      { label: "Instructions", tokens: instructions, colour: "accent" },
      { label: count(tool_count, "tool"), tokens: tools, colour: "ok" },
      {
        label: `${left_out || message_count === 1 ? "" : "All "}${count(message_count, "message")}`,
        tokens: messages,
        colour: "muted",
      },
    ].filter(({ tokens }) => tokens > 0);
  });

  async function showRequest(step: StepId): Promise<void> {
    const text = await call("request", { step });
    if (text)
      overlay.show(Verbatim, {
        title: "The request",
        note: "The body as it was sent. Keys go in headers, which are not kept.",
        text,
        isJson: true,
      });
    else toasts.show({ text: "This request is not kept." });
  }
</script>

<h3 class="label">What the model saw</h3>
{#if shares.length > 0}
  <div class="shares" aria-hidden="true">
    {#each shares as { label, tokens, colour } (label)}<span style:flex={tokens} style:background="var(--{colour})"
      ></span>{/each}
  </div>
{/if}
{#each shares as { label, tokens, colour } (label)}
  <p class="row">
    <span class="dot" style:background="var(--{colour})"></span><span class="grow">{label}</span><span
      class="muted"
      title="Estimated tokens"
    >
      {number(tokens)}
    </span>
  </p>
{/each}
{#if span.prompt?.left_out}<p class="small">
    {count(span.prompt.left_out, "earlier message")}
    {span.prompt.has_summary ? "only as a summary" : "left out"}
  </p>{/if}
<p class="muted small" dir="auto">
  {span.note}{#if span.first_token_ms !== null}<br />First token after {elapsed(span.first_token_ms)}{/if}
  {#if span.spend?.usage}<br /><span title={tokensInAndOut(span.spend)}>{tokensAndCost(span.spend)}</span>{/if}
</p>
<button class="link" onclick={() => span.step && showRequest(span.step)}>Show the request</button>

<style>
  .shares {
    display: flex;
    gap: 2px;
    margin-block: 2px;
  }
  .shares span,
  .dot {
    min-inline-size: 7px;
    block-size: 7px;
    border-radius: 4px;
  }
</style>
