<script lang="ts">
  import type { BackupContents } from "../api/types";
  import Dialog from "../kit/Dialog.svelte";
  import { count } from "../kit/format";
  import Lines from "./Lines.svelte";

  let { contents, onagree, onclose }: { contents: BackupContents; onagree: () => unknown; onclose: () => void } =
    $props();
</script>

<Dialog title="Restore this backup?" width={540} {onclose}>
  <p>
    It adds {count(contents.threads, "thread")} and {count(contents.agents, "agent")} to what is here, and replaces your settings.
    Restore only a backup that you made: its agents keep their permissions.
  </p>
  <Lines title="It also sets up" lines={contents.powers} />
  {#snippet buttons(close)}
    <button class="button" onclick={close}>Cancel</button>
    <button
      class="button primary"
      onclick={() => {
        onagree();
        close();
      }}
    >
      Restore
    </button>
  {/snippet}
</Dialog>
