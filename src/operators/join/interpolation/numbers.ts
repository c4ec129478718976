// The quick way for rows in which `--interpolate` names whole cells that hold plain numbers. It reads two neighbours once for
// all the results between them. Its twin is the rest of `Interpolator.between`.
import { NO_MESSAGE } from "../../../core/messages/messages.js";
import type { Schema } from "../../../core/rows/schema.js";
import type { RowStore } from "../../../core/rows/store.js";
import { interpolate } from "../../align/rules/linear.js";
import { slerp } from "./arcs.js";
import { blendNumbers } from "./methods.js";
import type { Method } from "./requests.js";

/** A double would alter a longer whole number. */
const MOST_EXACT = 1e15;

export interface CellTarget {
  method: Method;
  cells: number[];
}

export class NumberBlender {
  private earlier = NO_MESSAGE;
  private later = NO_MESSAGE;
  private line = 0;
  private isPlain = false;
  /** By cell. One that is NaN stays as it is. */
  private readonly from: Float64Array;
  private readonly to: Float64Array;
  private readonly results: Float64Array;

  /** Of two targets that have a cell, the later wins. `blended` are all the cells that may be interpolated. */
  constructor(
    private readonly store: RowStore,
    schema: Schema,
    private readonly blended: readonly number[],
    private readonly targets: readonly CellTarget[],
  ) {
    [this.from, this.to, this.results] = [0, 1, 2].map(() => new Float64Array(schema.cells).fill(NaN));
  }

  /** Both rows must have its schema. Nothing if they are not plain. */
  between(earlier: number, later: number, share: number): number | undefined {
    const { blended, from, results, targets, to } = this;
    // Rows move, so their numbers alone do not tell them apart.
    if (earlier !== this.earlier || later !== this.later || this.store.arena.lineOf(earlier) !== this.line)
      this.read(earlier, later);
    if (!this.isPlain) return undefined;
    for (const cell of blended) results[cell] = interpolate(from[cell], to[cell], share);
    for (const { cells, method } of targets) {
      if (method === "slerp") {
        const parts = slerp(
          cells.map((cell) => from[cell]),
          cells.map((cell) => to[cell]),
          share,
        );
        if (!parts.every(Number.isFinite)) return undefined;
        cells.forEach((cell, place) => (results[cell] = parts[place]));
      } else
        for (const cell of cells)
          results[cell] = method === "hold" ? NaN : blendNumbers(method, from[cell], to[cell], share);
    }
    return this.store.derive(earlier, results);
  }

  private read(earlier: number, later: number): void {
    const { from, to } = this;
    this.earlier = earlier;
    this.later = later;
    this.line = this.store.arena.lineOf(earlier);
    this.isPlain = this.blended.every((cell) => {
      from[cell] = this.numberOf(earlier, cell);
      to[cell] = this.numberOf(later, cell);
      return !Number.isNaN(from[cell] + to[cell]) || this.isKept(cell);
    });
  }

  private numberOf(row: number, cell: number): number {
    const { arena } = this.store;
    const number = arena.kernel.readDouble(arena.cellStart(row, cell), arena.cellEnd(row, cell));
    return Math.abs(number) < MOST_EXACT ? number : NaN;
  }

  /** A word stays as it is, unless a method has it among other cells. */
  private isKept(cell: number): boolean {
    const isWord = /^"?(?!nan|inf|null)[a-z]/i.test(this.store.arena.spellingOf(this.earlier, cell));
    return isWord && this.targets.every(({ cells, method }) => method === "hold" || !cells.includes(cell));
  }
}
