<script lang="ts">
  import { call } from "../api/call";
  import type { ShownGrant, ThreadId } from "../api/types";
  import Dialog from "../kit/Dialog.svelte";

  let { thread, grants, onclose }: { thread: ThreadId; grants: ShownGrant[]; onclose: () => void } = $props();

  let broad = $state.raw<ShownGrant[]>();
  void call("broad_grants").then((all) => (broad = all));

  const narrow = $derived(grants.filter(({ key }) => broad?.every((other) => other.key !== key)));
  const revoke = (key: string) => call("revoke", { thread, key });
</script>

<Dialog title="Allowed in this thread" width={480} {onclose}>
  <p class="muted">Agents do these without asking, if they have the tool for it.</p>
  <div class="card">
    {#each broad as { key, label, grant } (key)}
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
