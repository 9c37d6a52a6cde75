<script lang="ts">
  import { call } from "../api/call";
  import type { Thread } from "../api/types";
  import Confirm from "../kit/Confirm.svelte";
  import { count } from "../kit/format";
  import { toasts } from "../kit/toasts.svelte";

  /** Without threads it empties the trash. */
  let { threads, onclose }: { threads?: Thread[]; onclose: () => void } = $props();

  const ids = $derived(threads?.map(({ id }) => id) ?? null);
  const only = $derived(threads?.length === 1 ? threads[0] : undefined);

  async function erase(): Promise<void> {
    await (ids ? call("erase_threads", { ids }) : call("empty_trash"));
    toasts.dismissUndos();
  }
</script>

{#await call("private_files", { ids }) then files}
  <Confirm
    title={ids ? `Delete ${only ? "this thread" : count(ids.length, "thread")} forever?` : "Empty the trash?"}
    verb="Delete forever"
    action={erase}
    {onclose}
  >
    {#if only}“<bdi>{only.title}</bdi>”{:else}Each of these threads{/if} is erased from this computer, with all its messages
    and attachments.
    <strong>{files}</strong> A folder that you picked stays. This cannot be undone.
  </Confirm>
{/await}
