<script lang="ts">
  import { call } from "../api/call";

  let { name }: { name: string } = $props();
  let log = $state("");

  // Only while it is on show: a server can write faster than events should be sent.
  $effect(() => {
    const read = async () => (log = (await call("server_log", { name })).join("\n"));
    const reading = setInterval(read, 1000);
    void read();
    return () => clearInterval(reading);
  });
</script>

<!-- svelte-ignore a11y_no_noninteractive_tabindex (a region that scrolls has to take the keyboard) -->
<div class="log code muted" role="log" aria-label="Log" aria-live="off" tabindex="0">
  <div>{log || "Nothing yet. It is kept only while the server runs."}</div>
</div>

<style>
  .log {
    display: flex;
    flex-direction: column-reverse;
    max-block-size: 300px;
    overflow-y: auto;
  }
</style>
