import type { Failure } from "../api/types";

export interface Toast {
  text: string;
  detail?: string | null;
  /** A failure stays until it is dismissed. */
  failed?: boolean;
  undo?: () => unknown;
}

const MOST = 3;

class Toasts {
  shown = $state.raw<Toast[]>([]);

  show(toast: Toast): void {
    this.shown = [...this.shown.filter((other) => other.text !== toast.text), toast].slice(-MOST);
    if (!toast.failed) setTimeout(() => this.dismiss(toast), toast.undo ? 10_000 : 3000);
  }

  fail(failure: Failure): void {
    this.show({ text: failure.advice, detail: failure.detail, failed: true });
  }

  /** For when what they would bring back is gone. */
  dismissUndos(): void {
    this.shown = this.shown.filter(({ undo }) => !undo);
  }

  dismiss(toast: Toast): void {
    this.shown = this.shown.filter((other) => other !== toast);
  }
}

export const toasts = new Toasts();
