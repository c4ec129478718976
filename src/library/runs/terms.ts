// What a program gives to a run, and what it gets back.
import { StreamopError } from "../../core/errors.js";
import type { Problem } from "../../core/problem.js";
import type { RunStats } from "../../pipeline/host.js";

export interface Warning {
  /** A note tells of a guess, and a warning of a loss or a doubt. */
  severity: "note" | "warning";
  message: string;
  /** Further lines, such as the row and some advice. */
  details: string[];
}

export interface RunOptions {
  /** Stops the run as Ctrl-C does. */
  signal?: AbortSignal;
  /** Hears what would otherwise go to standard error. */
  onWarning?: (warning: Warning) => void;
}

export type DataValue = null | boolean | number | bigint | string | DataValue[] | DataRecord;

export interface DataRecord {
  [field: string]: DataValue;
}

/** The run finished and wrote its output, but lost more than it may. The command exits with 3 for this. */
export class LossError extends StreamopError {
  constructor(
    failures: readonly Problem[],
    readonly stats: RunStats,
  ) {
    super(
      failures.map(({ cause }) => cause).join("; "),
      failures.flatMap(({ fix }) => fix ?? []).join(" ") || undefined,
    );
  }
}
