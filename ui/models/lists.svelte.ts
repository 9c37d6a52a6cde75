import { call, failureOf } from "../api/call";
import type { Failure, ModelOption, ProviderId } from "../api/types";

interface ModelList {
  models: ModelOption[];
  loading: boolean;
  failure?: Failure;
}

/** Each provider's models: at once as they were last listed, and then as it lists them now. */
export class ModelLists {
  byProvider = $state.raw<Record<ProviderId, ModelList>>({});

  async load(provider: ProviderId): Promise<void> {
    const set = (list: ModelList) => (this.byProvider = { ...this.byProvider, [provider]: list });
    let models: ModelOption[] = [];
    try {
      models = await call("models", { provider });
      set({ models, loading: true });
      set({ models: await call("refresh_models", { provider }), loading: false });
    } catch (error) {
      set({ models, loading: false, failure: failureOf(error) });
    }
  }
}
