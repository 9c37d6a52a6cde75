<script lang="ts">
  import type { Run, ShownMessage } from "../api/types";
  import FileChip from "../files/FileChip.svelte";
  import { duration } from "../kit/format";
  import { gradually } from "../kit/pace.svelte";
  import Aside from "./Aside.svelte";
  import HostedCall from "./calls/HostedCall.svelte";
  import ToolCall from "./calls/ToolCall.svelte";
  import Yield from "./calls/Yield.svelte";
  import Guarded from "./Guarded.svelte";
  import Markdown from "./Markdown.svelte";
  import Picture from "./Picture.svelte";
  import Sources from "./Sources.svelte";

  let { message, run }: { message: ShownMessage; run: Run | null } = $props();

  // One answer can make a hundred calls at once.
  const arrived = gradually(() => message.parts, 24);
  const growing = $derived(message.status === "in_progress");
  const firstThought = $derived(message.parts.findIndex((part) => part.type === "thought"));

  const calls = $derived(message.parts.filter((part) => part.type === "call"));
  const sources = $derived.by(() => {
    const cited = message.parts.flatMap((part) => (part.type === "sources" ? part.sources : []));
    const found = calls.flatMap(({ call }) => (call.state.status === "ended" ? call.state.sources : []));
    return [...new Map([...cited, ...found].map((source) => [source.url, source])).values()];
  });

  function thoughtLabel(index: number): string {
    if (growing && index === message.parts.length - 1) return "Thinking…";
    const took = index === firstThought ? message.reasoning_ms : null;
    return took === null ? "Reasoning" : `Thought for ${duration(took)}`;
  }
</script>

{#each run ? arrived() : message.parts as part, index (index)}
  {#if part.type === "markdown"}
    <Markdown message={message.id} part={index} html={part.html} complete={part.complete} {growing} />
  {:else if part.type === "thought"}
    <Aside label={thoughtLabel(index)}>
      <Markdown message={message.id} part={index} html={part.html} complete={part.complete} {growing} />
    </Aside>
  {:else if part.type === "call"}
    <ToolCall shown={part} agent={message.author?.agent ?? ""} {run} />
  {:else if part.type === "hosted_call"}
    <HostedCall call={part} {growing} />
  {:else if part.type === "image"}
    <Picture image={{ file: part.file, media_type: part.media_type }} alt="Made by the model" />
  {:else if part.type === "attachment"}
    <p><FileChip attachment={part} /></p>
  {:else if part.type === "guarded"}
    <Guarded sentence={part.sentence} />
  {:else if part.type === "damaged"}
    <p class="muted">This message is damaged and cannot be read.</p>
  {/if}
{:else}
  {#if !growing}<p class="muted">The model gave an empty answer.</p>{/if}
{/each}
{#if calls.length > 0}<Yield message={message.id} {calls} />{/if}
{#if sources.length > 0}<Sources {sources} />{/if}
