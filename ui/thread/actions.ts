import Archive from "@lucide/svelte/icons/archive";
import ArchiveRestore from "@lucide/svelte/icons/archive-restore";
import Download from "@lucide/svelte/icons/download";
import FolderInput from "@lucide/svelte/icons/folder-input";
import Pencil from "@lucide/svelte/icons/pencil";
import Pin from "@lucide/svelte/icons/pin";
import PinOff from "@lucide/svelte/icons/pin-off";
import Save from "@lucide/svelte/icons/save";
import Trash2 from "@lucide/svelte/icons/trash-2";
import { call } from "../api/call";
import type { Thread, ThreadChange, ThreadId } from "../api/types";
import { navigation } from "../app/navigation.svelte";
import { exportThreads } from "../history/transfers";
import { count } from "../kit/format";
import type { MenuItem } from "../kit/menu";
import { overlay } from "../kit/overlay.svelte";
import { toasts } from "../kit/toasts.svelte";
import MoveDialog from "../projects/MoveDialog.svelte";

const change = (ids: ThreadId[], change: ThreadChange) => call("change_threads", { ids, change });
const idsOf = (threads: Thread[]) => threads.map(({ id }) => id);
const named = (threads: Thread[]) => (threads.length === 1 ? threads[0]?.title : count(threads.length, "thread"));

export const rename = ({ id }: Thread, title: string) => change([id], { title });
export const restore = (ids: ThreadId[]) => change(ids, { trashed: false });

export async function trash(threads: Thread[]): Promise<void> {
  const ids = idsOf(threads);
  const open = ids.find((id) => id === navigation.thread);
  await change(ids, { trashed: true });
  if (open && open === navigation.thread) navigation.go({ page: "new" });
  const undo = async () => {
    await restore(ids);
    if (open) await navigation.openThread(open);
  };
  toasts.show({ text: "Moved to the trash", detail: named(threads), undo });
}

async function archive(threads: Thread[], archived: boolean): Promise<void> {
  await change(idsOf(threads), { archived });
  if (archived) toasts.show({ text: "Archived", detail: named(threads), undo: () => archive(threads, false) });
}

/** What can be done to any number of threads. */
export function bulkMenu(threads: Thread[]): MenuItem[] {
  return [
    { label: "Move to a project…", icon: FolderInput, action: () => overlay.show(MoveDialog, { threads }) },
    threads.every(({ archived }) => archived)
      ? { label: "Unarchive", icon: ArchiveRestore, action: () => archive(threads, false) }
      : { label: "Archive", icon: Archive, action: () => archive(threads, true) },
    { label: "Export…", icon: Download, action: () => exportThreads({ threads: idsOf(threads) }) },
    { label: "Delete", icon: Trash2, danger: true, action: () => trash(threads) },
  ];
}

export function threadMenu(thread: Thread, startRenaming?: () => void): MenuItem[] {
  const { id, pinned, temporary } = thread;
  if (temporary) {
    return [
      { label: "Keep this thread", icon: Save, action: () => change([id], "kept") },
      { label: "Close and erase", icon: Trash2, danger: true, action: () => navigation.discard(id) },
    ];
  }
  return [
    ...(startRenaming ? [{ label: "Rename", icon: Pencil, action: startRenaming }] : []),
    { label: pinned ? "Unpin" : "Pin", icon: pinned ? PinOff : Pin, action: () => change([id], { pinned: !pinned }) },
    ...bulkMenu([thread]),
  ];
}
