<script lang="ts">
  import Download from "@lucide/svelte/icons/download";
  import ExternalLink from "@lucide/svelte/icons/external-link";
  import File from "@lucide/svelte/icons/file";
  import FolderOpen from "@lucide/svelte/icons/folder-open";
  import { call } from "../../api/call";
  import type { MessageId, ShownCall } from "../../api/types";
  import { bytes, count } from "../../kit/format";
  import type { MenuItem } from "../../kit/menu";
  import MenuButton from "../../kit/MenuButton.svelte";
  import { toasts } from "../../kit/toasts.svelte";
  import Picture from "../Picture.svelte";

  /** The images and files that a message's calls left. */
  let { message, calls }: { message: MessageId; calls: ShownCall[] } = $props();
  let showsAll = $state(false);

  const FEW = 6;
  const results = $derived(calls.flatMap(({ call }) => (call.state.status === "ended" ? [call.state] : [])));
  const changes = $derived(results.flatMap(({ changes }) => (changes && !changes.undone ? [changes] : [])));
  const images = $derived([...results.flatMap(({ images }) => images), ...changes.flatMap(({ pictures }) => pictures)]);
  const files = $derived.by(() => {
    const latest = new Map(changes.flatMap(({ files }) => files).map((file) => [file.path, file]));
    return [...latest.values()].filter(({ kind }) => kind !== "deleted");
  });
  const unlisted = $derived(changes.reduce((sum, { count, files }) => sum + count - files.length, 0));

  function actions(path: string): MenuItem[] {
    const save = async () => {
      const copy = await call("save_file", { message, path });
      if (copy) toasts.show({ text: "Saved", detail: copy });
    };
    const open = { label: "Open", icon: ExternalLink, action: () => call("open_file", { message, path }) };
    return [
      ...(calls.some(({ openable }) => openable.includes(path)) ? [open] : []),
      { label: "Save as…", icon: Download, action: save },
      { label: "Show in folder", icon: FolderOpen, action: () => call("show_file", { message, path }) },
    ];
  }
</script>

{#each images as image, index (index)}<Picture {image} alt="Made by a tool" />{/each}
{#if files.length > 0}
  <div class="files row wrap" role="group" aria-label="Files">
    {#each showsAll ? files : files.slice(0, FEW) as { path, bytes: size } (path)}
      <MenuButton class="chip" label="{path} {bytes(size)}" placement="bottom-start" items={() => actions(path)}>
        <File size={14} /><bdi class="ellipsis">{path}</bdi> <span class="size">{bytes(size)}</span>
      </MenuButton>
    {/each}
    {#if files.length > FEW && !showsAll}
      <button class="link small" onclick={() => (showsAll = true)}>{files.length - FEW + unlisted} more</button>
    {:else if unlisted > 0}
      <span class="muted small">and {count(unlisted, "more change")}</span>
    {/if}
  </div>
{/if}

<style>
  .files {
    gap: 6px;
    margin-block: 10px;
  }

  .size {
    flex: none;
    color: var(--muted);
    font-weight: var(--weight);
  }
</style>
