import Download from "@lucide/svelte/icons/download";
import Pencil from "@lucide/svelte/icons/pencil";
import Pin from "@lucide/svelte/icons/pin";
import PinOff from "@lucide/svelte/icons/pin-off";
import Trash2 from "@lucide/svelte/icons/trash-2";
import { call } from "../api/call";
import type { Thread } from "../api/types";
import { navigation } from "../app/navigation.svelte";
import type { MenuItem } from "../kit/menu";
import { toasts } from "../kit/toasts.svelte";

export async function rename({ id }: Thread, title: string): Promise<void> {
  await call("change_thread", { id, change: { title } });
}

export async function restore({ id }: Thread): Promise<void> {
  await call("change_thread", { id, change: { trashed: false } });
}

export async function trash(thread: Thread): Promise<void> {
  const wasOpen = navigation.thread === thread.id;
  await call("change_thread", { id: thread.id, change: { trashed: true } });
  if (navigation.thread === thread.id) navigation.go({ page: "new" });
  const undo = async () => {
    await restore(thread);
    if (wasOpen) await navigation.openThread(thread.id);
  };
  toasts.show({ text: "Moved to the trash", detail: thread.title, undo });
}

export async function exportMarkdown({ id }: Thread): Promise<void> {
  const file = await call("export_thread", { id });
  if (file) toasts.show({ text: "Exported as Markdown", detail: file });
}

export function threadMenu(thread: Thread, startRenaming: () => void): MenuItem[] {
  const togglePin = () => call("change_thread", { id: thread.id, change: { pinned: !thread.pinned } });
  return [
    { label: "Rename", icon: Pencil, action: startRenaming },
    { label: thread.pinned ? "Unpin" : "Pin", icon: thread.pinned ? PinOff : Pin, action: togglePin },
    { label: "Export as Markdown…", icon: Download, action: () => exportMarkdown(thread) },
    { label: "Delete", icon: Trash2, danger: true, action: () => trash(thread) },
  ];
}
