import type { ModelOption, ModelRef, Provider } from "../api/types";
import { isolated, roughly } from "../kit/format";

export interface Choice {
  model: ModelRef;
  provider: Provider;
  /** Missing for a name that was typed. */
  info?: ModelOption;
  favourite: boolean;
}

export function isSameModel(one: ModelRef, other: ModelRef | null | undefined): boolean {
  return one.provider === other?.provider && one.model === other.model;
}

export function facts(provider: Provider | undefined, info: ModelOption | undefined): string {
  const price = info?.price?.output ? `$${+info.price.input.toFixed(2)} / $${+info.price.output.toFixed(2)}` : "";
  const window = info?.context_window && `${roughly(info.context_window)} context`;
  return [isolated(provider?.name ?? "provider removed"), window, price].filter(Boolean).join(" · ");
}

/** The models that match, favourites first, and then the typed name itself at each provider that does not list it. */
export function choicesFor(
  query: string,
  providers: Provider[],
  listed: ModelOption[],
  favourites: ModelRef[],
): Choice[] {
  const typed = query.trim();
  const words = typed.toLowerCase().split(/\s+/);
  const choice = (provider: Provider, name: string, info?: ModelOption): Choice => {
    const model = { provider: provider.id, model: name };
    return { model, provider, info, favourite: favourites.some((favourite) => isSameModel(model, favourite)) };
  };
  const known = providers.flatMap((provider) => {
    const own = listed.filter((option) => option.provider === provider.id);
    const unlisted = favourites.filter(
      ({ provider: id, model }) => id === provider.id && !own.some((option) => option.id === model),
    );
    return [
      ...own.map((option) => choice(provider, option.id, option)),
      ...unlisted.map(({ model }) => choice(provider, model)),
    ];
  });
  const matches = known.filter(({ model, provider }) =>
    words.every((word) => `${model.model} ${provider.name}`.toLowerCase().includes(word)),
  );
  const byName = providers
    .filter(({ id }) => typed && !known.some(({ model }) => isSameModel(model, { provider: id, model: typed })))
    .map((provider) => choice(provider, typed));
  const isExact = ({ model }: Choice) => Number(model.model === typed);
  return [...matches.sort((a, b) => isExact(b) - isExact(a) || Number(b.favourite) - Number(a.favourite)), ...byName];
}
