import type { ClipFormat } from "../api/types";
import type { MenuItem } from "../kit/menu";

/** How long a button shows that it has copied, in milliseconds. */
export const COPIED_FOR = 1500;

export function copyChoices(copy: (format: ClipFormat) => unknown): MenuItem[] {
  return [
    { label: "Copy as Markdown", action: () => copy("markdown") },
    { label: "Copy as rich text", action: () => copy("rich_text") },
  ];
}
