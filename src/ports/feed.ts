import type { Problem } from "../decode/scanner.js";
import type { Operator } from "../operators/operator.js";
import { CellCache } from "../rows/cell-cache.js";
import { NO_CELL } from "../rows/fields.js";
import { memory } from "../rows/kernel.js";
import { spellingOf } from "../rows/row.js";
import type { Shape } from "../rows/shape.js";
import type { RowStore } from "../rows/store.js";
import { isEmpty, textOf, Truth } from "../rows/values.js";
import { Instant } from "../time/instant.js";
import { list, printable, quoted } from "../words.js";
import type { Keys } from "./keys.js";
import { type Run, Runs } from "./runs.js";
import type { ReadyTap, Spout, Taps } from "./taps.js";
import type { Check } from "./type-check.js";
import { IGNORED_TAG, UNKNOWN_TAG } from "./wiring.js";

/** Returned for a row that is a message for no port. */
export const NO_PORT: Problem = { cause: "the row is for no port" };

export interface FeedParts {
  store: RowStore;
  taps: Taps;
  operator: Operator;
  keys: Keys | undefined;
  /** For each port, a shift beyond the one that its whole input has had. */
  shifts: (Instant | undefined)[] | undefined;
  /** Whether the operator may stop the run at a message, so that ports must be fed strictly in the order of the rows. */
  mayRefuse: boolean;
  /** Whether a row with all its controls is data even if its other cells are empty. */
  keepsEmptyData: boolean;
  /** What a port's outputs require of its messages. */
  outputCheck(port: number, shape: Shape): Check | undefined;
}

/** Checks each row, and offers its messages to their ports: all of them, or none. */
export class Feed {
  private readonly taps: Taps;
  private readonly operator: Operator;
  private readonly tags: CellCache<number> | undefined;
  private readonly runs: Runs | undefined;
  private readonly fed: Int32Array;
  private readonly time = new Instant();

  constructor(private readonly parts: FeedParts) {
    const { wiring } = (this.taps = parts.taps);
    this.operator = parts.operator;
    this.fed = new Int32Array(wiring.ports.length * 2);
    if (wiring.way === "tagged") {
      this.tags = new CellCache((row, cell, isJson) => wiring.portOfTag?.(textOf(row, cell, isJson)) ?? UNKNOWN_TAG);
    }
    if (!parts.shifts && !parts.mayRefuse) this.runs = new Runs(parts.taps, parts.operator, parts.keys, this.tags);
  }

  acceptRun(run: Run): number {
    return this.runs?.accept(run) ?? run.from;
  }

  accept(row: number): Problem | undefined {
    const tap = this.taps.of(row);
    if (this.tags) return this.acceptTagged(row, tap, this.tags);
    if (tap.problem) return tap.problem;
    const { spouts } = tap;
    return spouts.length === 1 && spouts[0].presence.length === 0
      ? this.acceptWhole(row, tap, spouts[0])
      : this.acceptCells(row, tap);
  }

  isUnwanted(row: number): boolean {
    if (!this.tags) return false;
    const { isJson, tagCell } = this.taps.of(row);
    return tagCell !== NO_CELL && this.tags.get(row, tagCell, isJson) === IGNORED_TAG;
  }

  /** The port of a row in a tagged input. */
  readonly streamsOf = (row: number): string[] => {
    const { isJson, tagCell } = this.taps.of(row);
    return [tagCell === NO_CELL ? "" : String(this.tags?.get(row, tagCell, isJson))];
  };

  private acceptTagged(row: number, tap: ReadyTap, tags: CellCache<number>): Problem | undefined {
    if (tap.tagCell === NO_CELL) return tap.problem;
    const port = tags.get(row, tap.tagCell, tap.isJson);
    if (port < 0) return port === IGNORED_TAG ? NO_PORT : this.unknownPort(textOf(row, tap.tagCell, tap.isJson));
    const spout = tap.spouts[port];
    if (spout.controlCell !== NO_CELL && this.taps.truthOf(row, spout, tap.isJson) > Truth.TRUE)
      return this.notBoolean(row, spout);
    return tap.problem ?? this.acceptWhole(row, tap, spout);
  }

  private acceptWhole(row: number, tap: ReadyTap, spout: Spout): Problem | undefined {
    const problem = spout.isUnchecked ? undefined : this.check(row, tap, spout);
    if (problem) return problem;
    this.parts.keys?.assign(row, tap.keyCell, tap.isJson);
    this.offer(spout.port, row);
    return undefined;
  }

  private acceptCells(row: number, tap: ReadyTap): Problem | undefined {
    const { fed, taps } = this;
    const { isJson, spouts, strays } = tap;
    let count = 0;
    for (let index = 0; index < strays.length; index++)
      if (!isEmpty(row, strays[index].cell, isJson)) return strays[index].problem;
    // Backwards, so that the controls are counted by the time the data comes.
    for (let index = spouts.length - 1; index >= 0; index--) {
      const spout = spouts[index];
      if (spout.controlCell !== NO_CELL) {
        const truth = taps.truthOf(row, spout, isJson);
        if (truth === Truth.OTHER) return this.notBoolean(row, spout);
        if (truth === Truth.EMPTY) continue;
      } else {
        if (!hasAny(row, spout.presence, isJson) && !(this.parts.keepsEmptyData && count === tap.byPort.length - 1))
          continue;
        const problem = spout.isUnchecked ? undefined : this.check(row, tap, spout);
        if (problem) return problem;
      }
      fed[count++] = spout.port;
    }
    if (count === 0) return NO_PORT;
    this.parts.keys?.assign(row, tap.keyCell, isJson);
    while (count > 0) this.offer(fed[--count], row);
    return undefined;
  }

  private offer(port: number, row: number): void {
    const shift = this.parts.shifts?.[port];
    const message = shift ? this.parts.store.copy(row) : row;
    if (shift) this.time.load(memory.times, row).add(shift).store(memory.times, message);
    this.operator.offer(port, message);
  }

  private check(row: number, tap: ReadyTap, spout: Spout): Problem | undefined {
    if (!spout.checks) {
      const { shape, spouts } = tap;
      const typeCheck = this.taps.typeCheckOf(spout, shape);
      // A row that is refused must not be the one that fixes the columns.
      const problem = typeCheck?.(row);
      if (problem) return problem;
      spout.checks = [typeCheck, this.parts.outputCheck(spout.port, shape)].filter((check) => check !== undefined);
      spout.isUnchecked = spout.checks.length === 0;
      tap.needsNoLook = spouts.length === 1 && spout.presence.length + spout.checks.length === 0 && !this.parts.keys;
    }
    for (const check of spout.checks) {
      const problem = check(row);
      if (problem) return problem;
    }
    return undefined;
  }

  private notBoolean(row: number, { controlCell, element, port }: Spout): Problem {
    const { outputs, ports } = this.taps.wiring;
    const found = printable(spellingOf(row, controlCell), 60) || "empty";
    if (element >= 0) return { cause: `the controls must be an array of ${outputs.length} booleans, not ${found}` };
    return {
      cause: `the control ${ports[port].id} is ${found}, which is not a boolean`,
      fix: "A control is true, false, 1 or 0. Pick the controls with --fields, or compare other values with --route.",
    };
  }

  private unknownPort(tag: string): Problem {
    const ids = list(this.taps.wiring.ports.map(({ id }) => id));
    return {
      cause: `there is no port ${quoted(tag)}`,
      fix: `The ports are ${ids}; --ports gives their number or names.`,
    };
  }
}

function hasAny(row: number, cells: readonly number[], isJson: boolean): boolean {
  for (let index = 0; index < cells.length; index++) if (!isEmpty(row, cells[index], isJson)) return true;
  return false;
}
