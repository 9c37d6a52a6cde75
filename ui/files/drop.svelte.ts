import { listen, TauriEvent } from "@tauri-apps/api/event";

let isOver = $state(false);
/** A page has at most one place that takes files. */
let taker: (() => unknown) | undefined;

void listen(TauriEvent.DRAG_ENTER, () => (isOver = true));
void listen(TauriEvent.DRAG_LEAVE, () => (isOver = false));
void listen(TauriEvent.DRAG_DROP, () => {
  isOver = false;
  taker?.();
});

/** Takes the files that are dropped on the window, for as long as the component that makes it lasts. */
export class Drop {
  constructor(ondrop: () => unknown) {
    $effect(() => {
      taker = ondrop;
      return () => {
        if (taker === ondrop) taker = undefined;
      };
    });
  }

  get isOver(): boolean {
    return isOver;
  }
}
