// The fast path of the feed. It takes rows for as long as they are plain, and offers them a port at a time. Whatever is
// not plain, a mistake above all, is left to the feed itself.
import type { Batch } from "../decode/scanner.js";
import type { Operator } from "../operators/operator.js";
import type { CellCache } from "../rows/cell-cache.js";
import { NO_CELL } from "../rows/fields.js";
import { memory } from "../rows/kernel.js";
import { RISING, ROW_BOUNDS, ROW_SHAPE, SAME_SHAPE } from "../rows/layout.js";
import { shapeIdOf } from "../rows/row.js";
import { isEmpty, Truth, truthOf } from "../rows/values.js";
import type { Keys } from "./keys.js";
import type { ReadyTap, Spout, Taps } from "./taps.js";

/** A stretch of a batch. */
export interface Run extends Batch {
  from: number;
  to: number;
}

const LEAST_STRIDE = 4;
const MOST_STAGED = 2048;

export class Runs {
  /** A stretch for each port, with its messages from a tagged run, and where those end. */
  private readonly staged: Int32Array;
  private readonly ends: Int32Array;
  private stride = LEAST_STRIDE;

  constructor(
    private readonly taps: Taps,
    private readonly operator: Operator,
    private readonly keys: Keys | undefined,
    private readonly tags: CellCache<number> | undefined,
  ) {
    this.ends = Int32Array.from(taps.wiring.ports, (_, port) => port * MOST_STAGED);
    this.staged = new Int32Array(tags ? this.ends.length * MOST_STAGED : 0);
  }

  /** Returns the index of the first row that it did not take. */
  accept(run: Run): number {
    if (!this.tags) return this.acceptFull(run);
    for (let from = run.from; ; from += MOST_STAGED) {
      const end = this.acceptTagged(run.rows, from, Math.min(run.to, from + MOST_STAGED), this.tags);
      if (end === run.to || end < from + MOST_STAGED) return end;
    }
  }

  /** Rows that have a message for every port that their input feeds. */
  private acceptFull({ rows, from, to, traits }: Run): number {
    const { spouts } = this.taps.of(rows[from]);
    let end = from;
    while (end < to) {
      const tap = this.taps.of(rows[end]);
      if (!feedsAlike(tap, spouts)) break;
      const alike = traits & SAME_SHAPE ? to : endOfShape(rows, end, to);
      end = tap.needsNoLook ? alike : this.endOfPlain(rows, end, alike, tap);
      if (end < alike) break;
    }
    if (end === from) return end;
    const plain = rows.subarray(from, end);
    for (const { port } of spouts) this.operator.offerAll(port, plain, (traits & RISING) !== 0);
    return end;
  }

  private endOfPlain(rows: Int32Array, from: number, to: number, tap: ReadyTap): number {
    const { controlCells, isJson, keyCell, valueSpouts } = tap;
    // Each pass looks only twice as far as the last got, so that rows that are seldom plain waste little.
    while (from < to) {
      const goal = Math.min(to, from + this.stride);
      let end = goal;
      for (let index = 0; index < controlCells.length; index++)
        end = endOfBooleans(rows, from, end, controlCells[index], isJson);
      for (let index = 0; index < valueSpouts.length; index++)
        end = endOfValues(rows, from, end, valueSpouts[index], isJson);
      for (let index = from; this.keys && index < end; index++) this.keys.assign(rows[index], keyCell, isJson);
      this.stride = end < goal ? LEAST_STRIDE : Math.min(this.stride * 2, MOST_STAGED);
      if (end < goal) return end;
      from = end;
    }
    return to;
  }

  private acceptTagged(rows: Int32Array, from: number, to: number, tags: CellCache<number>): number {
    const { ends, keys, staged, taps } = this;
    const { bytes, words } = memory;
    let { isJson, keyCell, shapeId, spouts, tagCell } = NO_TAP;
    let index = from;
    for (; index < to; index++) {
      const row = rows[index];
      if (words[row * 2 + ROW_SHAPE / 4] !== shapeId) {
        const tap = taps.of(row);
        if (tap.problem) break;
        ({ isJson, keyCell, shapeId, spouts, tagCell } = tap);
      }
      const port = tags.get(row, tagCell, isJson) | 0;
      if (port < 0) break;
      const spout = spouts[port];
      const { controlCell } = spout;
      if (controlCell !== NO_CELL) {
        const isSure = isJson && STARTS_BOOLEAN[bytes[row * 8 + words[row * 2 + ROW_BOUNDS / 4 + controlCell]]] === 1;
        if (!isSure && truthOf(row, controlCell, isJson) > Truth.TRUE) break;
      }
      if (!spout.isUnchecked && !passes(spout, row)) break;
      if (keys) keys.assign(row, keyCell, isJson);
      staged[ends[port]++] = row;
    }
    for (let port = 0, left = index - from; left > 0; port++) {
      const start = port * MOST_STAGED;
      const end = ends[port];
      ends[port] = start;
      left -= end - start;
      if (end > start) this.operator.offerAll(port, staged.subarray(start, end), false);
    }
    return index;
  }
}

const NO_TAP = { isJson: false, keyCell: NO_CELL, shapeId: 0, spouts: [] as Spout[], tagCell: NO_CELL };

/** In valid JSON, only true and false begin with these. */
const STARTS_BOOLEAN = Uint8Array.from({ length: 256 }, (_, byte) => Number(byte === 0x74 || byte === 0x66));

function endOfShape(rows: Int32Array, from: number, to: number): number {
  const shapeId = shapeIdOf(rows[from]);
  while (from < to && shapeIdOf(rows[from]) === shapeId) from++;
  return from;
}

function endOfBooleans(rows: Int32Array, from: number, to: number, cell: number, isJson: boolean): number {
  const { view, words } = memory;
  for (; from < to; from++) {
    const row = rows[from];
    // A 0 or a 1, and the comma after it.
    const isDigit = (view.getUint16(row * 8 + words[row * 2 + ROW_BOUNDS / 4 + cell], true) | 1) === 0x2c31;
    if (!isDigit && truthOf(row, cell, isJson) > Truth.TRUE) break;
  }
  return from;
}

function endOfValues(rows: Int32Array, from: number, to: number, spout: Spout, isJson: boolean): number {
  const { firstPresent } = spout;
  const isChecked = !spout.isUnchecked;
  for (; from < to; from++) {
    if (
      (firstPresent !== NO_CELL && isEmpty(rows[from], firstPresent, isJson)) ||
      (isChecked && !passes(spout, rows[from]))
    )
      break;
  }
  return from;
}

function feedsAlike({ isPlain, spouts }: ReadyTap, first: readonly Spout[]): boolean {
  if (!isPlain || spouts.length !== first.length) return false;
  for (let index = 0; index < first.length; index++) if (spouts[index].port !== first[index].port) return false;
  return true;
}

function passes({ checks }: Spout, row: number): boolean {
  if (!checks) return false;
  for (let index = 0; index < checks.length; index++) if (checks[index](row)) return false;
  return true;
}
