<script lang="ts">
  import Folder from "@lucide/svelte/icons/folder";
  import FolderLock from "@lucide/svelte/icons/folder-lock";
  import FolderOpen from "@lucide/svelte/icons/folder-open";
  import FolderSearch from "@lucide/svelte/icons/folder-search";
  import { call } from "../api/call";
  import type { ThreadId } from "../api/types";
  import type { MenuItem } from "../kit/menu";
  import MenuButton from "../kit/MenuButton.svelte";

  interface Props {
    folder: string | null;
    /** A thread that has not begun has no folder to open. */
    thread?: ThreadId;
    onchange: (folder: string | null) => unknown;
  }

  let { folder, thread, onchange }: Props = $props();

  async function pick(): Promise<void> {
    const picked = await call("pick_folder");
    if (picked) await onchange(picked);
  }

  function items(): MenuItem[] {
    return [
      { label: "Choose a folder…", icon: FolderSearch, action: pick },
      ...(thread
        ? [{ label: "Open the folder", icon: FolderOpen, action: () => call("open_folder", { thread }) }]
        : []),
      ...(folder ? [{ label: "Use a private folder", icon: FolderLock, action: () => onchange(null) }] : []),
    ];
  }
</script>

{#if !folder && !thread}
  <button class="chip unshrunk" title="Without one, a thread's tools work in a private folder" onclick={pick}>
    <FolderSearch size={14} />Choose a folder…
  </button>
{:else}
  <MenuButton class="chip unshrunk" label={folder ? `Folder: ${folder}` : "Private folder"} {items}>
    <Folder size={14} /><bdi class="ellipsis" style:max-inline-size="16vw">
      {folder?.split(/[/\\]/).at(-1) ?? "Private folder"}
    </bdi>
  </MenuButton>
{/if}
