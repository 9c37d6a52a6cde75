<script lang="ts">
  import { call } from "../api/call";
  import type { Thread } from "../api/types";
  import { onUpdate } from "../api/updates";
  import Confirm from "../kit/Confirm.svelte";
  import Problem from "../kit/Problem.svelte";
  import { ThreadShelf } from "../sidebar/shelf.svelte";
  import { restore } from "../thread/actions";

  const trash = new ThreadShelf("trash", (thread) => thread.trashed_at !== null);
  $effect(() => onUpdate((update) => trash.take(update)));

  let erasing = $state.raw<Thread | "all">();
</script>

<section class="section" aria-label="Trash">
  <div class="row">
    <h2 class="label grow">Trash</h2>
    {#if trash.threads?.length}<button class="link" onclick={() => (erasing = "all")}>Empty the trash…</button>{/if}
  </div>
  {#if trash.failure}<Problem failure={trash.failure} />{/if}
  <div class="card">
    {#each trash.threads ?? [] as thread (thread.id)}
      <div class="card-row">
        <span class="grow ellipsis"><bdi>{thread.title}</bdi></span>
        <button class="button" onclick={() => restore(thread)}>Restore</button>
        <button class="button" onclick={() => (erasing = thread)}>Delete forever…</button>
      </div>
    {:else}
      <p class="card-row muted">Empty. Deleted threads stay here for 30 days, and are then erased.</p>
    {/each}
    {#if trash.hasMore}<button class="card-row link" onclick={() => trash.loadMore()}>Show more</button>{/if}
  </div>
</section>

{#if erasing === "all"}
  <Confirm
    title="Empty the trash?"
    verb="Delete forever"
    action={() => call("empty_trash")}
    onclose={() => (erasing = undefined)}
  >
    Every thread in the trash is erased from this computer, with all its messages and its private folder. This cannot be
    undone.
  </Confirm>
{:else if erasing}
  {const { id, title } = $derived(erasing)}
  <Confirm
    title="Delete this thread forever?"
    verb="Delete forever"
    action={() => call("erase_thread", { id })}
    onclose={() => (erasing = undefined)}
  >
    “<bdi>{title}</bdi>” is erased from this computer, with all its messages and its private folder. A folder that you
    picked stays. This cannot be undone.
  </Confirm>
{/if}
