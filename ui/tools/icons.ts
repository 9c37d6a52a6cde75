import History from "@lucide/svelte/icons/history";
import type { LucideIcon } from "@lucide/svelte";
import Clock from "@lucide/svelte/icons/clock";
import FileText from "@lucide/svelte/icons/file-text";
import Globe from "@lucide/svelte/icons/globe";
import Pencil from "@lucide/svelte/icons/pencil";
import Plug from "@lucide/svelte/icons/plug";
import Search from "@lucide/svelte/icons/search";
import Terminal from "@lucide/svelte/icons/terminal";
import Wrench from "@lucide/svelte/icons/wrench";
import type { ToolKind } from "../api/types";

export const ICONS: Record<ToolKind, LucideIcon> = {
  reading: FileText,
  editing: Pencil,
  commands: Terminal,
  pages: Globe,
  search: Search,
  history: History,
  implied: Clock,
  time: Clock,
  own: Wrench,
  server: Plug,
};
