<script lang="ts">
  import { call } from "../api/call";
  import Log from "../kit/Log.svelte";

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

<Log label="Log" text={log || "Nothing yet. It is kept only while the server runs."} height={300} />
