<script lang="ts">
  import { untrack, type Snippet } from "svelte";
  import { call } from "../api/call";
  import { Attempt } from "../kit/attempt.svelte";
  import { focusFirstEmpty } from "../kit/focus";
  import Problem from "../kit/Problem.svelte";
  import { namedEntries } from "../providers/form";
  import { formOf, type ConnectorEntries } from "./connector";
  import TargetFields from "./TargetFields.svelte";

  interface Props {
    start: ConnectorEntries;
    isNew: boolean;
    onsaved?: (name: string) => void;
    /** More buttons. */
    children?: Snippet;
  }

  let { start, isNew, onsaved, children }: Props = $props();

  const attempt = new Attempt();
  let entries = $state(untrack(() => start));
  const isBlank = untrack(() => !start.name);

  async function save(): Promise<void> {
    const { name, secrets } = await call("save_server", { form: formOf(entries), is_new: isNew });
    entries.secrets = namedEntries(secrets);
    // Its page shows how that goes.
    call("start_server", { name }).catch(() => {});
    onsaved?.(name);
  }
</script>

<form class="stack" onsubmit={attempt.submits(save)} {@attach isBlank && focusFirstEmpty}>
  <TargetFields bind:entries of="server" {isNew} />
  {#if attempt.failure}<Problem failure={attempt.failure} />{/if}
  <div class="row">
    <button class="button primary" disabled={attempt.working}>{isNew ? "Add and start" : "Save and restart"}</button>
    {@render children?.()}
  </div>
</form>
