import { call } from "../api/call";
import type { ExportFormat, ExportScope } from "../api/types";
import { preferences } from "../app/preferences.svelte";
import { overlay } from "../kit/overlay.svelte";
import { toasts } from "../kit/toasts.svelte";
import ExportDialog from "./ExportDialog.svelte";
import { jobs } from "./jobs.svelte";
import ReportDialog from "./ReportDialog.svelte";
import RestoreDialog from "./RestoreDialog.svelte";

export function exportThreads(scope: ExportScope): void {
  async function onchoose(format: ExportFormat): Promise<void> {
    const file = await jobs.run("Exporting", (job) => call("export", { job, scope, format }));
    if (file) toasts.show({ text: "Exported", detail: file });
  }
  overlay.show(ExportDialog, { scope, onchoose });
}

export async function backUp(): Promise<void> {
  const file = await jobs.run("Backing up", (job) => call("back_up", { job }));
  if (file) toasts.show({ text: "Backed up", detail: file });
}

export async function importThreads(): Promise<void> {
  const report = await jobs.run("Importing", (job) => call("import", { job }));
  if (report) overlay.show(ReportDialog, { title: `Imported from ${report.source}`, report });
}

export async function restoreBackup(): Promise<void> {
  async function onagree(): Promise<void> {
    const restored = await jobs.run("Restoring", (job) => call("restore", { job }));
    if (!restored) return;
    preferences.change(restored[1]);
    overlay.show(ReportDialog, { title: "Restored", report: restored[0] });
  }
  const contents = await call("choose_backup");
  if (contents) overlay.show(RestoreDialog, { contents, onagree });
}
