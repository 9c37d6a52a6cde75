<script lang="ts">
  import Trash2 from "@lucide/svelte/icons/trash-2";
  import Confirm from "../kit/Confirm.svelte";
  import { isolated } from "../kit/format";

  let { name, action }: { name: string; action: () => Promise<unknown> } = $props();
  let asking = $state(false);
</script>

<button class="icon-button" aria-label="Remove…" title="Remove…" onclick={() => (asking = true)}>
  <Trash2 size={16} />
</button>
{#if asking}
  <Confirm title="Remove {isolated(name)}?" verb="Remove" {action} onclose={() => (asking = false)}>
    Its settings and its secrets go, and every agent loses it. Threads keep showing what it did.
  </Confirm>
{/if}
