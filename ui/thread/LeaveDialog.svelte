<script lang="ts">
  import Dialog from "../kit/Dialog.svelte";

  interface Props {
    onkeep: () => unknown;
    onerase: () => unknown;
    onclose: () => void;
  }

  let { onkeep, onerase, onclose }: Props = $props();

  function choose(action: () => unknown, close: () => void): void {
    close();
    action();
  }
</script>

<Dialog title="Leave this temporary thread?" width={480} {onclose}>
  <p>Leaving erases its messages and attachments for good, unless you keep it as an ordinary thread.</p>
  {#snippet buttons(close)}
    <button class="button" onclick={close}>Stay</button>
    <button class="button" onclick={() => choose(onkeep, close)}>Keep and leave</button>
    <button class="button danger" onclick={() => choose(onerase, close)}>Erase and leave</button>
  {/snippet}
</Dialog>
