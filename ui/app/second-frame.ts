// What the first frame does without, so that the composer takes keys sooner.

export { default as RunPanel } from "../runs/RunPanel.svelte";
export { default as FindBar } from "../search/FindBar.svelte";
export { default as Palette } from "../search/Palette.svelte";
export { default as ThreadList } from "../sidebar/ThreadList.svelte";
export { default as MessageList } from "../thread/MessageList.svelte";
