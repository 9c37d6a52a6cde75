import { failureOf } from "../api/call";
import type { JobId } from "../api/types";
import { onUpdate } from "../api/updates";

interface Job {
  id: JobId;
  title: string;
  /** From 0 to 1. It is unknown while the user is choosing a file. */
  progress?: number;
}

/** The exports and imports that are under way. */
class Jobs {
  all = $state<Job[]>([]);

  constructor() {
    onUpdate((update) => {
      if (update.kind !== "progress") return;
      for (const job of this.all) if (job.id === update.job) job.progress = update.done / Math.max(1, update.total);
    });
  }

  /** Yields `null` if it was cancelled. */
  async run<T>(title: string, work: (job: JobId) => Promise<T>): Promise<T | null> {
    const id = `job_${Date.now()}${Math.random()}`;
    this.all.push({ id, title });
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
