<script lang="ts">
  import { call } from "../api/call";
  import { Attempt } from "../kit/attempt.svelte";
  import Field from "../kit/Field.svelte";
  import Problem from "../kit/Problem.svelte";
  import Aside from "../thread/Aside.svelte";

  let { name, redirectUrl }: { name: string; redirectUrl: string } = $props();

  const attempt = new Attempt();
  let client = $state({ client_id: "", client_secret: "" });
  const signIn = () => attempt.run(() => call("sign_in", { name, ...client }));
</script>

<div class="sign-in card">
  <p class="row">
    <span class="grow" role="status">
      {attempt.working ? "Waiting for you to finish in your browser…" : "This server wants you to sign in."}
    </span>
    {#if attempt.working}
      <button class="button" onclick={() => call("stop_server", { name })}>Cancel</button>
    {:else}
      <button class="button primary" onclick={signIn}>Sign in</button>
    {/if}
  </p>
  {#if attempt.failure}<Problem failure={attempt.failure} />{/if}
  <Aside label="I have a client ID for it">
    <div class="fields">
      <Field label="Client ID" hint="Registered with the redirect address {redirectUrl}">
        <input class="input" spellcheck="false" bind:value={client.client_id} />
      </Field>
      <Field label="Client secret (optional)">
        <input class="input" type="password" autocomplete="off" bind:value={client.client_secret} />
      </Field>
    </div>
  </Aside>
</div>

<style>
  .sign-in {
    display: grid;
    gap: 6px;
    padding: 10px 12px 4px;
  }

  .sign-in > :global(*) {
    border: 0;
  }
</style>
