<script lang="ts">
  import { untrack, type Snippet } from "svelte";
  import { call, coalesced, failureOf } from "../api/call";
  import type { Failure, Run, RunId, RunPage } from "../api/types";
  import { onUpdate } from "../api/updates";
  import Problem from "../kit/Problem.svelte";
  import Activity from "./Activity.svelte";
  import Byline from "./Byline.svelte";
  import { continues, outdates } from "./growth";
  import Parts from "./Parts.svelte";

  interface Props {
    id: RunId;
    /** Of a consultation: the live run that it is part of, through which its approvals go. */
    outer?: Run | null;
    footer?: Snippet<[Run]>;
  }

  let { id, outer, footer }: Props = $props();
  let page = $state.raw<RunPage>();
  let failure = $state.raw<Failure>();

  const refresh = coalesced(async () => {
    page = await call("run_page", { run: id }).catch((error: unknown) => void (failure = failureOf(error)));
  });
  void untrack(refresh);

  $effect(() =>
    onUpdate((update) => {
      const isOwn = update.kind === "run" && update.event.run_id === id && outdates(update.event, page?.messages ?? []);
      if (isOwn || update.kind === "everything") void refresh();
    }),
  );

  const messages = $derived(
    page?.messages.filter(({ status }) => status !== "abandoned" && status !== "deleted") ?? [],
  );
</script>

{#if page}
  {const { run, delay, shortfall } = $derived(page)}
  {#each messages as message, index (message.id)}
    {#if message.author && !continues(messages[index - 1], message)}<Byline author={message.author} />{/if}
    <Parts {message} run={outer === undefined ? run : outer} />
  {/each}
  {#if ["queued", "in_progress", "cancelling"].includes(run.status) && messages.at(-1)?.status !== "in_progress"}
    <Activity {run} {delay} continues={messages.length > 0} />
  {:else if shortfall}
    {#if messages.length === 0}<Byline author={run.author} />{/if}
    {#if run.error}<Problem failure={run.error} />{:else}<p class="muted">{shortfall}</p>{/if}
  {/if}
  {@render footer?.(run)}
{:else if failure}
  <p class="muted small">{failure.code === "not_found" ? "This part was in a thread that is gone." : failure.advice}</p>
{/if}
