<script lang="ts">
  import FileText from "@lucide/svelte/icons/file-text";
  import Image from "@lucide/svelte/icons/image";
  import X from "@lucide/svelte/icons/x";
  import type { Attachment } from "../api/types";
  import { bytes } from "../kit/format";
  import { overlay } from "../kit/overlay.svelte";
  import FileDialog from "./FileDialog.svelte";

  let { attachment, onremove }: { attachment: Attachment; onremove?: () => unknown } = $props();

  const { name, file, media_type } = $derived(attachment);
  const isImage = $derived(media_type.startsWith("image/"));
</script>

<span class="chip">
  <button
    class="open row"
    disabled={!file}
    title={file ? name : "The export named this file, but did not hold it"}
    onclick={() => file && overlay.show(FileDialog, { name, file, imageType: isImage ? media_type : undefined })}
  >
    {#if isImage}<Image size={14} />{:else}<FileText size={14} />{/if}
    <bdi class="file-name ellipsis">{name}</bdi>
    <span class="size">{file ? bytes(attachment.bytes) : "missing"}</span>
  </button>
  {#if onremove}<button class="row" aria-label="Remove {name}" title="Remove" onclick={onremove}>
      <X size={13} />
    </button>{/if}
</span>

<style>
  .open {
    min-inline-size: 0;
    gap: 6px;
  }
  .open:hover:enabled bdi {
    text-decoration: underline;
  }
  .size {
    font-weight: var(--weight);
  }
</style>
