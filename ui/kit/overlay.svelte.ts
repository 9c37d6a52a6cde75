import type { Component } from "svelte";

interface Closable {
  onclose: () => void;
}

/** The one dialog that a menu or a command has opened, and that outlives those. */
class Overlay {
  shown = $state.raw<{ Dialog: Component<Closable>; props: Closable }>();

  show<Props extends Closable>(Dialog: Component<Props>, props: Omit<Props, "onclose">): void {
    const onclose = () => {
      if (this.shown === shown) this.shown = undefined;
    };
    const shown = { Dialog: Dialog as unknown as Component<Closable>, props: { ...props, onclose } };
    this.shown = shown;
  }
}

export const overlay = new Overlay();
