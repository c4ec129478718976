import type { Rename } from "../../../core/messages/messages.js";
import type { Instant } from "../../../core/time/instant.js";

export interface SavedOutputTimes {
  /** The message whose time is being matched. */
  origin?: number;
  /** The next time on the grid. */
  time?: string;
  /** Undecided messages, each with the partner it has found, if any. */
  leads?: [number, number][];
  others?: number[];
}

/** Decides what the output times are. */
export interface OutputTimes {
  /** Adds sets to the matcher's batch until that is full or more messages are needed. */
  run(): void;
  /** The last run stopped for a rest, although it could have gone on. */
  readonly isBusy?: boolean;
  /** No output time from now on is earlier than this. */
  horizon(): Instant;
  /** How many of a port's unused messages it has taken from its cursor. */
  holding?(port: number): number;
  /** Whether an output time is half decided, though the cursors may be empty. */
  isUnderWay?(): boolean;
  save?(rename: Rename): SavedOutputTimes;
  load?(saved: SavedOutputTimes, rename: Rename): void;
}
