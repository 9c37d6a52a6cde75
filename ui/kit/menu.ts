import type { LucideIcon } from "@lucide/svelte";
import type { Colour } from "../api/types";

export interface MenuItem {
  label: string;
  icon?: LucideIcon;
  /** Shows an agent's avatar in place of an icon. */
  colour?: Colour;
  note?: string;
  /** Makes it one of several choices. */
  chosen?: boolean;
  danger?: boolean;
  action: () => unknown;
}
