import { overlay } from "../kit/overlay.svelte";
import { painted } from "../kit/pace.svelte";

/** The parts of the page that load after its first frame. */
class Later {
  parts = $state.raw<typeof import("./second-frame")>();
  Pages = $state.raw<typeof import("./Pages.svelte").default>();

  /** `prepared` is what the lists need before they show. */
  async load(prepared: Promise<unknown>): Promise<void> {
    await painted();
    [this.parts] = await Promise.all([import("./second-frame"), prepared]);
    await painted();
    // For the benchmark, which cannot look in time.
    performance.mark("lists painted");
    await this.loadPages();
  }

  async loadPages(): Promise<void> {
    this.Pages = (await import("./Pages.svelte")).default;
  }

  async showPalette(): Promise<void> {
    overlay.show((this.parts ?? (await import("./second-frame"))).Palette, {});
  }
}

export const later = new Later();
