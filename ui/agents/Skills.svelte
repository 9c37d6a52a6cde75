<script lang="ts">
  import X from "@lucide/svelte/icons/x";
  import { call } from "../api/call";
  import type { Skill } from "../api/types";
  import { setup } from "../app/setup.svelte";
  import { Attempt } from "../kit/attempt.svelte";
  import Confirm from "../kit/Confirm.svelte";
  import Fold from "../kit/Fold.svelte";
  import Problem from "../kit/Problem.svelte";

  let { given = $bindable() }: { given: string[] } = $props();
  let skills = $state.raw<Skill[]>([]);
  let removing = $state<string>();
  const attempt = new Attempt();

  const load = async () => (skills = await call("skills"));
  void load();

  const give = (name: string, on: boolean) =>
    (given = [...given.filter((other) => other !== name), ...(on ? [name] : [])]);

  async function add(): Promise<void> {
    const skill = await call("add_skill");
    if (skill) give(skill.name, true);
    await load();
  }
</script>

<Fold title="Skills" gist={given.join(" · ") || "none"}>
  {#each skills as { name, description } (name)}
    <div class="row">
      <span class="label">{name}</span><span class="grow ellipsis muted" title={description}>
        <bdi class="cut">{description}</bdi>
      </span>
      <input
        class="switch"
        type="checkbox"
        role="switch"
        aria-label={name}
        bind:checked={() => given.includes(name), (on) => give(name, on)}
      />
      <button class="icon-button" aria-label="Remove {name}" onclick={() => (removing = name)}><X size={15} /></button>
    </div>
  {/each}
  {#if attempt.failure}<Problem failure={attempt.failure} />{/if}
  <div class="row">
    <span class="grow muted small">
      A skill is a folder with a SKILL.md. The agent sees its description, and loads the rest when it fits.
    </span>
    <button class="button" onclick={() => attempt.run(add)}>Add a skill…</button>
  </div>
</Fold>

{#if removing}
  {const name = $derived(removing)}
  <Confirm
    title="Remove {name}?"
    verb="Remove"
    action={() => call("remove_skill", { name }).then(load).then(setup.refresh)}
    onclose={() => (removing = undefined)}
  >
    Every agent loses it. The folder that it was copied from stays.
  </Confirm>
{/if}
