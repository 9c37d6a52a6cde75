import { failureOf } from "../api/call";
import type { JobId } from "../api/types";
import { onUpdate } from "../api/updates";

interface Job {
  id: JobId;
  title: string;
  /** The model that it downloads. */
  model?: string;
  /** From 0 to 1. It is unknown while the user is choosing a file. */
  progress?: number;
}

const STAGES = { downloading: "Downloading", checking: "Checking", preparing: "Preparing" };

/** The exports, imports and downloads that are under way. */
class Jobs {
  all = $state<Job[]>([]);

  constructor() {
    onUpdate((update) => {
      if (update.kind !== "progress" && update.kind !== "pulling") return;
      const job = this.all.find(({ id }) => id === update.job);
      if (job) job.progress = update.done / Math.max(1, update.total);
      if (job && update.kind === "pulling") job.title = STAGES[update.stage];
    });
  }

  /** Yields `null` if it was cancelled. */
  async run<T>(title: string, work: (job: JobId) => Promise<T>, model?: string): Promise<T | null> {
    const id = `job_${Date.now()}${Math.random()}`;
    this.all.push({ id, title, model });
    try {
      return await work(id);
    } catch (error) {
      if (failureOf(error).code === "cancelled") return null;
      throw error;
    } finally {
      this.all = this.all.filter((job) => job.id !== id);
    }
  }
}

export const jobs = new Jobs();
