<script lang="ts">
  import Globe from "@lucide/svelte/icons/globe";
  import LoaderCircle from "@lucide/svelte/icons/loader-circle";
  import type { HostedCall } from "../../api/types";
  import ToolCard from "./ToolCard.svelte";

  let { call, growing }: { call: HostedCall; growing: boolean } = $props();

  const working = $derived(growing && call.summary === null);
  const label = $derived.by(() => {
    if (call.name === "web_search") return working ? "Searching the web…" : "Searched the web";
    return `The service ${working ? "is using" : "used"} ${call.name}`;
  });
</script>

<ToolCard>
  <p class="card-row">
    {#if working}<LoaderCircle size={16} color="var(--accent)" />{:else}<Globe size={16} color="var(--muted)" />{/if}
    {label}
    <span class="grow ellipsis muted" title={call.summary}><bdi class="cut">{call.summary}</bdi></span>
  </p>
</ToolCard>
