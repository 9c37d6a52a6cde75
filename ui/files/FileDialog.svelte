<script lang="ts">
  import ChevronLeft from "@lucide/svelte/icons/chevron-left";
  import ChevronRight from "@lucide/svelte/icons/chevron-right";
  import { call } from "../api/call";
  import type { ShownPassage } from "../api/types";
  import { Attempt } from "../kit/attempt.svelte";
  import Dialog from "../kit/Dialog.svelte";
  import Problem from "../kit/Problem.svelte";
  import Picture from "../thread/Picture.svelte";

  interface Props {
    name: string;
    file: string;
    imageType?: string;
    /** The passage to begin with. */
    start?: number;
    onclose: () => void;
  }

  let { name, file, imageType, start = 0, onclose }: Props = $props();
  let place = $derived(start);
  let shown = $state.raw<ShownPassage>();
  const attempt = new Attempt();

  $effect(() => {
    const asked = { name, file, place };
    if (!imageType) void attempt.run(async () => (shown = await call("passage", asked)));
  });
</script>

<Dialog title={name} width={720} {onclose}>
  {#if imageType}
    <div><Picture image={{ file, media_type: imageType }} alt={name} /></div>
  {:else if attempt.failure}
    <Problem failure={attempt.failure} />
  {:else}
    <!-- svelte-ignore a11y_no_noninteractive_tabindex (a region that scrolls has to take the keyboard) -->
    <div class="passage" dir="auto" role="document" tabindex="0">
      {shown?.passage.text.trim() ?? "Reading the file…"}
    </div>
  {/if}
  {#snippet buttons(close)}
    {#if shown && shown.count > 1}
      {const last = $derived(shown.count - 1)}
      <button class="icon-button" aria-label="Previous passage" onclick={() => (place = Math.max(0, place - 1))}>
        <ChevronLeft size={16} />
      </button>
      <button class="icon-button" aria-label="Next passage" onclick={() => (place = Math.min(last, place + 1))}>
        <ChevronRight size={16} />
      </button>
    {/if}
    <span class="grow muted small" role="status">
      {#if shown}{shown.passage.label} · passage {shown.passage.place + 1} of {shown.count}{/if}
    </span>
    <button class="button" onclick={() => call("save_stored", { hash: file, name })}>Save as…</button>
    <button class="button" onclick={close}>Close</button>
  {/snippet}
</Dialog>

<style>
  .passage {
    block-size: min(380px, 55vh);
    padding: 12px 14px;
    overflow-y: auto;
    border-radius: var(--radius);
    background: var(--sunken);
    outline-width: 1px;
    outline-offset: -1px;
    white-space: pre-wrap;
    unicode-bidi: plaintext;
  }
</style>
