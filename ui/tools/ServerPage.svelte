<script lang="ts">
  import { call } from "../api/call";
  import type { ServerState } from "../api/types";
  import { navigation } from "../app/navigation.svelte";
  import PageHeader from "../app/PageHeader.svelte";
  import Fold from "../kit/Fold.svelte";
  import Problem from "../kit/Problem.svelte";
  import { entriesOf } from "./connector";
  import Removal from "./Removal.svelte";
  import ServerForm from "./ServerForm.svelte";
  import ServerLog from "./ServerLog.svelte";
  import ServerTool from "./ServerTool.svelte";
  import SignIn from "./SignIn.svelte";

  let { server, redirectUrl }: { server: ServerState; redirectUrl: string } = $props();

  const { config, target, status, tools, gist } = $derived(server);
  const name = $derived(config.name);
  const isUp = $derived(status.kind === "connected" || status.kind === "starting");

  // Its status says what went wrong.
  const start = () => call("start_server", { name }).catch(() => {});
</script>

<PageHeader>
  <h1 class="grow ellipsis"><bdi class="cut">{name}</bdi></h1>
  <span class={["small", status.kind === "connected" ? "connected" : "muted"]} role="status">{gist}</span>
  {#if isUp}<button class="button" onclick={() => call("stop_server", { name })}>Stop</button>{/if}
  <button class="button" onclick={start}>{isUp ? "Restart" : "Start"}</button>
  <Removal {name} action={() => call("remove_server", { name })} />
</PageHeader>
<div class="page-body">
  <div class="column stack">
    {#if status.kind === "failed"}<Problem failure={status.error} />{/if}
    {#if status.kind === "needs_sign_in"}<SignIn {name} {redirectUrl} />{/if}
    <div class="card">
      <Fold title="Settings" gist={target.kind === "program" ? target.line : target.url}>
        <ServerForm start={entriesOf(name, target, config.secrets)} isNew={false}>
          {#if config.sign_in}<button class="button" type="button" onclick={() => call("sign_out", { name })}>
              Sign out
            </button>{/if}
        </ServerForm>
      </Fold>
      <Fold
        title="Log"
        gist={status.kind === "connected" ? `${status.name} ${status.version} · MCP ${status.protocol}` : ""}
      >
        <ServerLog {name} />
      </Fold>
    </div>
    <section class="section">
      <h2 class="label">Its tools</h2>
      <p class="muted small">
        An agent gets them once you switch this server on for it, under <button
          class="link"
          onclick={() => navigation.go({ page: "agents" })}
        >
          Agents
        </button>. A tool that is off here is off for all.
      </p>
      <div class="card">
        {#each tools as tool (tool.name)}
          <ServerTool server={name} {tool} />
        {:else}
          <p class="card-row muted">
            {status.kind === "connected" ? "It has none." : "They are listed once it has started."}
          </p>
        {/each}
      </div>
    </section>
  </div>
</div>

<style>
  .connected {
    color: var(--ok);
  }
</style>
