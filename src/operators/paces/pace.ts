import type { Instant } from "../../time/instant.js";
import type { Rename } from "../messages.js";

export interface SavedPace {
  /** The message whose time is being matched. */
  origin?: number;
  /** The next time on the grid. */
  time?: string;
  /** Undecided messages, each with the partner it has found, if any. */
  leads?: [number, number][];
  others?: number[];
}

/** A pace decides what the output times are. */
export interface Pace {
  /** Adds sets to the track's batch until that is full or more messages are needed. */
  run(): void;
  /** The last run stopped for a rest, although it could have gone on. */
  readonly isBusy?: boolean;
  /** No output time from now on is earlier than this. */
  horizon(): Instant;
  /** How many of a port's unused messages the pace has taken from its lane. */
  holding?(port: number): number;
  /** Whether an output time is half decided, though the lanes may be empty. */
  isUnderWay?(): boolean;
  save?(rename: Rename): SavedPace;
  load?(saved: SavedPace, rename: Rename): void;
}
