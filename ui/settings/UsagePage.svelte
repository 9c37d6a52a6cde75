<script lang="ts">
  import { call, failureOf } from "../api/call";
  import type { Spend } from "../api/types";
  import PageHeader from "../app/PageHeader.svelte";
  import { day, dollars, roughly, startOfDay, tokensAndCost } from "../kit/format";
  import Problem from "../kit/Problem.svelte";

  let days = $state(30);
  let measure = $state<"tokens" | "cost">("tokens");

  const amount = ({ usage, cost }: Spend) =>
    measure === "cost" ? (cost ?? 0) : usage ? usage.input + usage.output : 0;
  const most = (rows: [string, Spend][]) => Math.max(0, ...rows.map(([, spend]) => amount(spend)));
  function named(date = ""): string {
    const start = new Date(`${date}T00:00`).getTime();
    return start === startOfDay() ? "Today" : day(start);
  }
</script>

<div class="page">
  <PageHeader>
    <h1 class="grow">Usage</h1>
    <select class="input compact" aria-label="Measure" bind:value={measure}>
      <option value="tokens">Tokens</option><option value="cost">Cost</option>
    </select>
    <select class="input compact" aria-label="Period" bind:value={days}>
      {#each [7, 30, 90, 365] as count (count)}<option value={count}>Past {count} days</option>{/each}
    </select>
  </PageHeader>
  <div class="page-body">
    <div class="column stack">
      {#await call("usage", { days }) then usage}
        {#if usage.total.usage}
          {const highest = $derived(most(usage.days))}
          <section class="section" aria-label="By day">
            <div class="row">
              <h2 class="label grow">By day</h2>
              <span class="muted">{tokensAndCost(usage.total)}</span>
            </div>
            <div class="chart card">
              <p class="muted small">{measure === "cost" ? dollars(highest) : `${roughly(highest)} tokens`}</p>
              <div class="bars" style:gap="{days > 90 ? 0 : 2}px">
                {#each usage.days as [date, spend] (date)}
                  {const label = $derived(`${named(date)}: ${tokensAndCost(spend) || "nothing"}`)}
                  <div role="img" aria-label={label} title={label}>
                    <span style:block-size="{(100 * amount(spend)) / (highest || 1)}%"></span>
                  </div>
                {/each}
              </div>
              <p class="row muted small"><span class="grow">{named(usage.days[0]?.[0])}</span>Today</p>
            </div>
          </section>
          {#each [["By agent", usage.agents], ["By model", usage.models]] as const as [title, rows] (title)}
            {const largest = $derived(most(rows))}
            <section class="section" aria-label={title}>
              <h2 class="label">{title}</h2>
              <div class="card">
                {#each rows as [name, spend] (name)}
                  <div class="card-row">
                    <span class="name grow"><bdi>{name}</bdi></span><span class="muted small">
                      {tokensAndCost(spend)}
                    </span><progress aria-hidden="true" value={amount(spend)} max={largest || 1}></progress>
                  </div>
                {/each}
              </div>
            </section>
          {/each}
        {:else}
          <p class="card card-row muted">No model was called in these days. Tokens and cost will be charted here.</p>
        {/if}
      {:catch error}
        <Problem failure={failureOf(error)} />
      {/await}
    </div>
  </div>
</div>

<style>
  .name {
    overflow-wrap: anywhere;
  }

  .chart {
    display: grid;
    gap: 4px;
    padding: 10px 14px;
  }
  .chart > p {
    border: 0;
  }
  .bars {
    display: flex;
    block-size: 150px;
    border-block: 1px solid var(--line);
  }
  .bars div {
    display: flex;
    flex: 1;
    align-items: end;
    min-inline-size: 0;
  }
  .bars div:hover {
    background: var(--hover);
  }
  .bars span {
    flex: 1;
    border-radius: 3px 3px 0 0;
    background: var(--accent);
  }
  progress {
    inline-size: 140px;
  }
</style>
