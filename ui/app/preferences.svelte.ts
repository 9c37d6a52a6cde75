import { call, coalesced, failureOf } from "../api/call";
import type { Preferences } from "../api/types";

export const ZOOMS = [0.75, 0.9, 1, 1.1, 1.25, 1.5, 1.75, 2];

const systemIsDark = matchMedia("(prefers-color-scheme: dark)");

class WindowPreferences {
  value = $state.raw() as Preferences;

  readonly #save = coalesced(async () => {
    await call("save_preferences", { preferences: this.value }).catch((error: unknown) => {
      // A key that another program has must not keep the rest from being saved.
      if (failureOf(error).code === "invalid_input") this.change({ global_key: null });
      throw error;
    });
  });

  start(value: Preferences): void {
    this.value = value;
    this.#paint();
    systemIsDark.addEventListener("change", () => this.#paint());
  }

  change(change: Partial<Preferences>): void {
    this.value = { ...this.value, ...change };
    this.#paint();
    void this.#save();
  }

  stepZoom(direction: 1 | -1): void {
    const { zoom } = this.value;
    const next = direction > 0 ? ZOOMS.find((step) => step > zoom) : ZOOMS.findLast((step) => step < zoom);
    this.change({ zoom: next ?? zoom });
  }

  #paint(): void {
    const theme = this.value.theme === "system" ? (systemIsDark.matches ? "dark" : "light") : this.value.theme;
    const { dataset } = document.documentElement;
    if (dataset.theme !== theme) dataset.theme = theme;
  }
}

export const preferences = new WindowPreferences();
