// What a run needs from the program around it, and what it gives back.
import type { Reporter } from "../core/diagnostics.js";
import type { Problem } from "../core/problem.js";
import type { StandardWriter } from "../io/stream-targets.js";
import type { Screen } from "../outputs/figure/text.js";
import type { Downstream } from "./downstream.js";
import type { Stats } from "./report/stats.js";

export interface Host {
  reporter: Reporter;
  /** Whether nobody watches the warnings come, so that it counts for more that they are always in the same order. */
  isUnattended?: boolean;
  writeStandard: StandardWriter;
  /** Milliseconds between checkpoints. */
  checkpointInterval?: number;
  /** Shows a line that the next one replaces, on a terminal that the run does not write its data to. */
  showStatus?: (text: string) => void;
  /** That of standard output, for a figure. */
  screen?: () => Screen;
  /** Takes the last step's records in place of its files. `notify` is to be called when it is no longer congested. */
  collect?: (notify: () => void) => Downstream;
}

export interface RunOutcome {
  /** For each step. */
  stats: Stats[];
  /** Why the run counts as a failure, although it finished. */
  failures: Problem[];
  /** Whether the reader of standard output left early. */
  isAbandoned: boolean;
  /** A line on what it did, if it has shown its progress. */
  summary?: string;
}

/** The accounts in the form of `--stats-file`. */
export type RunStats = Stats | { steps: Stats[] };

export function runStatsOf(steps: Stats[]): RunStats {
  return steps.length === 1 ? steps[0] : { steps };
}
