<script lang="ts">
  import { call } from "../api/call";
  import type { Grant, ShownGrant, ThreadId } from "../api/types";
  import Dialog from "../kit/Dialog.svelte";

  let { thread, grants, onclose }: { thread: ThreadId; grants: ShownGrant[]; onclose: () => void } = $props();

  const WIDE: [key: string, label: string, Grant][] = [
    ["edits", "Change files in the folder", { kind: "edits" }],
    ["commands", "Run commands in the sandbox", { kind: "commands" }],
    ["network", "Use the network from the sandbox", { kind: "network" }],
    ["sites", "Read any public site", { kind: "public_sites" }],
  ];

  const narrow = $derived(grants.filter(({ key }) => WIDE.every(([wide]) => wide !== key)));
  const revoke = (key: string) => call("revoke", { thread, key });
</script>

<Dialog title="Allowed in this thread" width={480} {onclose}>
  <p class="muted">Agents do these without asking, if they have the tool for it.</p>
  <div class="card">
    {#each WIDE as [key, label, grant] (key)}
      <label class="card-row">
        <span class="grow">{label}</span>
        <input
          class="switch"
          type="checkbox"
          role="switch"
          checked={grants.some((given) => given.key === key)}
          onchange={({ currentTarget }) => (currentTarget.checked ? call("grant", { thread, grant }) : revoke(key))}
        />
      </label>
    {/each}
    {#each narrow as { key, label } (key)}
      <div class="card-row">
        <span class="grow">{label}</span>
        <button class="link" aria-label="Revoke: {label}" onclick={() => revoke(key)}>Revoke</button>
      </div>
    {/each}
  </div>
  {#snippet buttons(close)}<button class="button" onclick={close}>Done</button>{/snippet}
</Dialog>
