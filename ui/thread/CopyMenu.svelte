<script lang="ts">
  import Check from "@lucide/svelte/icons/check";
  import Copy from "@lucide/svelte/icons/copy";
  import { call } from "../api/call";
  import type { ClipFormat, MessageId } from "../api/types";
  import MenuButton from "../kit/MenuButton.svelte";
  import { COPIED_FOR, copyChoices } from "./copying";

  let { message }: { message: MessageId } = $props();
  let copied = $state(false);

  async function copy(format: ClipFormat): Promise<void> {
    await call("copy_message", { message, format });
    copied = true;
    setTimeout(() => (copied = false), COPIED_FOR);
  }
</script>

<MenuButton label={copied ? "Copied" : "Copy message"} placement="bottom-start" items={() => copyChoices(copy)}>
  {#if copied}<Check size={15} color="var(--ok)" />{:else}<Copy size={15} />{/if}
</MenuButton>
