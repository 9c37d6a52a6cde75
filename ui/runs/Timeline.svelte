<script lang="ts">
  import ArrowRightLeft from "@lucide/svelte/icons/arrow-right-left";
  import Hand from "@lucide/svelte/icons/hand";
  import MessagesSquare from "@lucide/svelte/icons/messages-square";
  import RotateCw from "@lucide/svelte/icons/rotate-cw";
  import ScrollText from "@lucide/svelte/icons/scroll-text";
  import Shield from "@lucide/svelte/icons/shield";
  import Sparkles from "@lucide/svelte/icons/sparkles";
  import Wrench from "@lucide/svelte/icons/wrench";
  import { Virtualizer } from "virtua/svelte";
  import type { Span, StepId } from "../api/types";
  import { elapsed } from "../kit/format";

  interface Props {
    timeline: Span[];
    start: number;
    end: number;
    chosen?: StepId | null;
    onchoose: (step: StepId) => void;
  }

  let { timeline, start, end, chosen, onchoose }: Props = $props();

  const ICONS = {
    model: Sparkles,
    retry: RotateCw,
    summary: ScrollText,
    guardrail: Shield,
    tool: Wrench,
    consultation: MessagesSquare,
    handoff: ArrowRightLeft,
  };
  const share = (time: number) => `${Math.min(100, Math.max(0, (100 * time) / Math.max(1, end - start)))}%`;
</script>

<div class="timeline" role="group" aria-label="Timeline">
  <Virtualizer data={timeline} getKey={(_, index) => index} as="ol" item="li" bufferSize={400}>
    {#snippet children(span)}
      {const { step, state } = $derived(span)}
      {const Icon = $derived(state === "waiting" ? Hand : ICONS[span.kind])}
      {const took = $derived((span.end ?? end) - span.start)}
      <div style:padding-inline-start="{span.level * 14}px">
        <button
          class={state}
          disabled={!step}
          aria-pressed={step ? step === chosen : undefined}
          title={span.note}
          onclick={() => step && onchoose(step)}
        >
          <Icon size={15} color="var(--muted)" />
          <span class="ellipsis"><bdi class="cut">{span.title}</bdi></span>
          <span class="muted small">
            {state === "waiting" ? "waiting" : `${state === "failed" ? "failed · " : ""}${elapsed(took)}`}
          </span>
          <span class="track">
            <span
              class={["bar", { tool: !step }]}
              style:margin-inline-start="min({share(span.start - start)}, 100% - 5px)"
              style:inline-size={share(took)}
            ></span>
          </span>
        </button>
      </div>
    {/snippet}
  </Virtualizer>
</div>
{#if timeline.length === 0}<p class="muted">Nothing yet.</p>{/if}

<style>
  .timeline {
    /* What the model saw stays in sight below a long run. */
    max-block-size: 45vh;
    overflow: hidden auto;
    margin: 0 -8px;
    flex: none;
  }
  .timeline :global(ol) {
    margin: 0;
    padding: 0;
    list-style: none;
  }
  button {
    outline-offset: -2px;
    display: grid;
    grid-template-columns: 15px minmax(0, 1fr) auto;
    align-items: center;
    gap: 3px 9px;
    inline-size: 100%;
    padding: 5px 8px 7px;
    border-radius: 8px;
  }
  button:hover:enabled,
  [aria-pressed="true"] {
    background: var(--hover);
  }
  .track {
    grid-column: 2 / 4;
    overflow: hidden;
    border-radius: 3px;
    background: var(--sunken);
  }
  .bar {
    display: block;
    min-inline-size: 5px;
    block-size: 5px;
    border-radius: 3px;
    background: var(--accent);
  }
  .tool {
    background: var(--ok);
  }
  .waiting .bar {
    background: var(--warn);
  }
  .failed .bar {
    background: var(--bad);
  }
</style>
