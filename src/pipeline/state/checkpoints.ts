import { uptime } from "../../core/uptime.js";
import { hasLostReader, type Outputs } from "../../io/outputs.js";
import type { SavedStep } from "./snapshot.js";
import type { StateFile } from "./state-file.js";

/** However much state there is, saving it takes at most one part in this many of the run's time. */
const TIME_SHARE = 10;

export interface Savable {
  prepareToSave(): void;
  save(): SavedStep;
}

/** Saves all the steps of a run at once, now and then, between two batches. */
export class Checkpoints {
  private due: number;
  private hasChanged = false;
  private isSuspended = false;
  private saving: Promise<void> | undefined;

  constructor(
    private readonly file: StateFile,
    private readonly steps: readonly Savable[],
    private readonly outputs: Outputs,
    private readonly interval = 2000,
  ) {
    this.due = uptime() + interval;
  }

  noteChange(): void {
    this.hasChanged = true;
  }

  /** After an error, a step is in no state to be saved. */
  suspend(): void {
    this.isSuspended = true;
  }

  /** Milliseconds until the next is due. */
  remaining(): number {
    return this.hasChanged && !this.isSuspended ? this.due - uptime() : Infinity;
  }

  /** Every step that comes here meanwhile waits, so that the outputs can catch up. */
  async saveIfDue(): Promise<void> {
    if (this.remaining() <= 0) this.saving ??= this.save().finally(() => (this.saving = undefined));
    await this.saving;
  }

  async save(): Promise<void> {
    const { outputs, steps } = this;
    while (!this.isSuspended) {
      for (const step of steps) step.prepareToSave();
      if (outputs.all.every((output) => output.isFlushed)) break;
      await outputs.flush();
    }
    outputs.check();
    // Rows that nobody read must be written again by the next run.
    if (this.isSuspended || outputs.all.some(hasLostReader)) return;
    const start = uptime();
    this.file.save({ steps: steps.map((step) => step.save()) }, outputs.opened);
    this.hasChanged = false;
    this.due = uptime() + Math.max(this.interval, (uptime() - start) * TIME_SHARE);
  }
}
