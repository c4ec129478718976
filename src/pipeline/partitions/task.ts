// What the main thread and the others send each other.
import type { SavedFindings } from "../../core/findings.js";
import type { THRESHOLDS } from "../../core/thresholds.js";
import type { Profile } from "../../inputs/probe.js";
import type { Boundary } from "../../io/boundaries.js";
import type { Location } from "../../io/location.js";
import type { RawOptions } from "../../plan/read-options.js";
import type { Counts, StateAtBoundary } from "./state.js";

export interface ThreadData {
  kernel: object;
  thresholds: typeof THRESHOLDS;
}

/** All that it takes to build an engine like the main thread's. */
export interface Setup {
  command: string;
  files: readonly string[];
  raw: RawOptions;
  profiles: Profile[];
  isHandedOn: boolean;
  /** Of each input's files, as the main thread found them. */
  locations: Location[][];
}

export interface Task {
  from: Boundary[];
  to: Boundary[];
  /** The latest state that is known to be true, in the same files, and where it holds. */
  known: { state: StateAtBoundary; boundaries: Boundary[] };
  findings: SavedFindings;
  /** How much of each input before `from` is read, to guess the state there. */
  warmUpBytes: number;
  /** Room for the output, from an earlier task. */
  room: SharedArrayBuffer | undefined;
}

/** What a partition comes to, if it begins in the state that was guessed. */
export interface Worked {
  guess: StateAtBoundary;
  /** The lines at which the inputs stood then, by the thread's own count. */
  lines: number[];
  end: StateAtBoundary;
  counts: Counts;
  pieces: Piece[];
}

/** Some of one stream's output, as it lies in the room. */
export interface Piece {
  stream: number;
  start: number;
  end: number;
}

export interface Reply {
  /** Nothing if the partition has something that only the main thread can deal with, such as a row to warn of. */
  worked?: Worked | undefined;
  room: SharedArrayBuffer | undefined;
}
