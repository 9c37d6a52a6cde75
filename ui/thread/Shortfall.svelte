<script lang="ts">
  import { call } from "../api/call";
  import type { ErrorCode, Shortfall } from "../api/types";
  import { navigation } from "../app/navigation.svelte";
  import Problem from "../kit/Problem.svelte";

  let { shortfall, canResume }: { shortfall: Shortfall; canResume: boolean } = $props();
  let resuming = $state(false);

  const FIXED_IN_SETTINGS: ErrorCode[] = [
    "unauthorized",
    "key_missing",
    "keyring_unavailable",
    "wrong_url",
    "unreachable",
    "certificate",
  ];

  async function resume(): Promise<void> {
    resuming = true;
    await call("resume", { run: shortfall.run_id }).finally(() => (resuming = false));
  }
</script>

<div class="shortfall">
  {#if shortfall.error && canResume}
    <Problem failure={shortfall.error}>
      <button class="button" disabled={resuming} onclick={resume}>Retry</button>
      {#if FIXED_IN_SETTINGS.includes(shortfall.error.code)}
        <button class="button" onclick={() => navigation.go({ page: "settings" })}>Provider settings</button>
      {/if}
    </Problem>
  {:else}
    <p class="row wrap muted" title={shortfall.error?.detail}>
      {shortfall.sentence}
      {#if canResume}<button class="button" disabled={resuming} onclick={resume}>Continue</button>{/if}
    </p>
  {/if}
</div>

<style>
  .shortfall {
    margin-block-start: 10px;
  }

  p {
    column-gap: 12px;
  }
</style>
