import Archive from "@lucide/svelte/icons/archive";
import ArchiveRestore from "@lucide/svelte/icons/archive-restore";
import Bot from "@lucide/svelte/icons/bot";
import ChartColumn from "@lucide/svelte/icons/chart-column";
import Database from "@lucide/svelte/icons/database";
import Download from "@lucide/svelte/icons/download";
import FolderPlus from "@lucide/svelte/icons/folder-plus";
import Folders from "@lucide/svelte/icons/folders";
import History from "@lucide/svelte/icons/history";
import Keyboard from "@lucide/svelte/icons/keyboard";
import MessageCircleDashed from "@lucide/svelte/icons/message-circle-dashed";
import PanelRight from "@lucide/svelte/icons/panel-right";
import Settings from "@lucide/svelte/icons/settings";
import SquarePen from "@lucide/svelte/icons/square-pen";
import SunMoon from "@lucide/svelte/icons/sun-moon";
import TextSearch from "@lucide/svelte/icons/text-search";
import Trash2 from "@lucide/svelte/icons/trash-2";
import Upload from "@lucide/svelte/icons/upload";
import Wrench from "@lucide/svelte/icons/wrench";
import { navigation, type Place } from "../app/navigation.svelte";
import { preferences } from "../app/preferences.svelte";
import { setup } from "../app/setup.svelte";
import Shortcuts from "../app/Shortcuts.svelte";
import { backUp, exportThreads, importThreads, restoreBackup } from "../history/transfers";
import { MODIFIER } from "../kit/keys";
import type { MenuItem } from "../kit/menu";
import { overlay } from "../kit/overlay.svelte";
import MoveDialog from "../projects/MoveDialog.svelte";
import { threadMenu } from "../thread/actions";

const go = (place: Place) => () => navigation.go(place);

function onOpenThread(): MenuItem[] {
  const open = navigation.place.page === "thread" ? navigation.place.open : undefined;
  if (!open?.snapshot) return [];
  const find = { label: "Find in this thread", icon: TextSearch, note: `${MODIFIER} F`, action: () => open.finding++ };
  const panel = { label: "Run panel", icon: PanelRight, action: () => (open.inspected = "latest") };
  return [find, panel, ...threadMenu(open.snapshot.thread).map((item) => ({ ...item, note: "this thread" }))];
}

/** What the palette can do besides searching. */
export function commands(): MenuItem[] {
  const isDark = document.documentElement.dataset.theme === "dark";
  return [
    { label: "New thread", icon: SquarePen, note: `${MODIFIER} N`, action: go({ page: "new" }) },
    { label: "New temporary thread", icon: MessageCircleDashed, action: go({ page: "new", temporary: true }) },
    ...onOpenThread(),
    { label: "New project…", icon: FolderPlus, action: () => overlay.show(MoveDialog, { threads: [] }) },
    { label: "History", icon: History, action: go({ page: "history", tab: "all" }) },
    { label: "Archived threads", icon: Archive, action: go({ page: "history", tab: "archived" }) },
    { label: "Trash", icon: Trash2, action: go({ page: "history", tab: "trash" }) },
    { label: "Storage and retention", icon: Database, action: go({ page: "history", tab: "storage" }) },
    { label: "Import threads…", icon: Upload, action: importThreads },
    { label: "Export all threads…", icon: Download, action: () => exportThreads("all") },
    { label: "Back up everything…", icon: Download, action: backUp },
    { label: "Restore a backup…", icon: ArchiveRestore, action: restoreBackup },
    { label: "Agents", icon: Bot, action: go({ page: "agents" }) },
    { label: "Tools", icon: Wrench, action: go({ page: "tools" }) },
    { label: "Usage", icon: ChartColumn, action: go({ page: "usage" }) },
    { label: "Keyboard shortcuts", icon: Keyboard, note: `${MODIFIER} /`, action: () => overlay.show(Shortcuts, {}) },
    { label: "Settings", icon: Settings, note: `${MODIFIER} ,`, action: go({ page: "settings" }) },
    {
      label: isDark ? "Light theme" : "Dark theme",
      icon: SunMoon,
      action: () => preferences.change({ theme: isDark ? "light" : "dark" }),
    },
    ...setup.agents.map(({ id, name }) => ({
      label: `New thread with ${name}`,
      icon: SquarePen,
      action: go({ page: "new", agent: id }),
    })),
    ...setup.projects.map(({ id, name }) => ({
      label: name,
      icon: Folders,
      note: "project",
      action: go({ page: "project", id }),
    })),
  ];
}
