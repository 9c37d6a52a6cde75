import { failureOf } from "../api/call";
import type { Failure } from "../api/types";

/** Work that a button starts, and whose failure is shown in place. */
export class Attempt {
  working = $state(false);
  failure = $state.raw<Failure>();

  async run(work: () => Promise<unknown>): Promise<void> {
    [this.working, this.failure] = [true, undefined];
    try {
      await work();
    } catch (error) {
      this.failure = failureOf(error);
    }
    this.working = false;
  }

  /** A form's submit handler. */
  submits(work: () => Promise<unknown>): (event: SubmitEvent) => void {
    return (event) => {
      event.preventDefault();
      if (!this.working) void this.run(work);
    };
  }
}
