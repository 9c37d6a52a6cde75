import { mount, unmount } from "svelte";
import Preview from "./Preview.svelte";
import type { Subject } from "./previews";

/** Gives a code block its preview, and returns the function that takes it away. */
export function addPreview(subject: Subject): () => void {
  const target = document.createElement("figure");
  target.dataset.preview = "";
  subject.block.append(target);
  const preview = mount(Preview, { target, props: subject });
  return () => {
    void unmount(preview);
    target.remove();
    delete subject.block.dataset.pictured;
  };
}
