import type { RowStore } from "../core/rows/store.js";
import { POWERS_OF_TEN } from "../core/rows/values.js";
import type { Instant } from "../core/time/instant.js";
import { zoneSuffix } from "../core/time/iso.js";
import { type Spelling, spellTicks } from "../core/time/spelling.js";
import { timeTextOf } from "../formats/time/problem.js";
import type { Plan } from "../plan/plan.js";

const MOST_TIME_BYTES = 48;
const [SPACE, QUOTE, COLON, BACKSLASH] = Buffer.from(' ":\\');

/** The text of a time that is written in place of a row's own: a stretch of the kernel's memory. */
export class Stamp {
  start = 0;
  end = 0;
  /** Of the last date. */
  private offset: number | undefined = NaN;
  private suffix = Buffer.alloc(0);

  constructor(
    private readonly store: RowStore,
    private readonly plan: Plan,
  ) {}

  /** The time as this row has it. */
  copy(row: number): this {
    const schema = this.store.schemas.of(row);
    if (schema.timeCells.length > 1) {
      if (this.copyWithSpaces(row, schema.timeCells)) return this;
      const text = timeTextOf(row, schema, this.plan.inputs[schema.spec.input].read);
      return this.write(/^\d+\.\d{9}$/.test(text) ? text : JSON.stringify(text));
    }
    this.start = this.store.arena.cellStart(row, schema.timeCells[0]);
    this.end = this.store.arena.cellEnd(row, schema.timeCells[0]);
    return this;
  }

  spell(time: Instant, spelling: Spelling): this {
    const { high, low } = time;
    const { places, offsetAt } = spelling;
    const start = this.store.reserve(MOST_TIME_BYTES);
    if (!offsetAt) return this.close(start, this.store.arena.kernel.spellDecimal(start, high, low, places) >>> 0);
    const offset = offsetAt(
      Math.floor(
        places > 15 ? high / 1000 : high * POWERS_OF_TEN[15 - places] + Math.floor(low / POWERS_OF_TEN[places]),
      ),
    );
    const end = this.store.arena.kernel.spellDate(start, high, low, places, offset ?? 0) >>> 0;
    if (end === 0) return this.write(spellTicks(time.ticks, spelling));
    if (offset !== this.offset) this.suffix = Buffer.from(zoneSuffix((this.offset = offset)));
    const { suffix } = this;
    const { bytes } = this.store.arena;
    for (let index = 0; index < suffix.length; index++) bytes[end + index] = suffix[index];
    return this.close(start, end + suffix.length);
  }

  /** The same as `timeTextOf` in quotes, for plain cells of which the last is a clock. Returns whether they are. */
  private copyWithSpaces(row: number, cells: readonly number[]): boolean {
    const { arena } = this.store;
    // No cell is as long as its row.
    const start = this.store.reserve(arena.sizeOf(row) * cells.length);
    const { bytes } = arena;
    let [out, endsInClock] = [start, false];
    for (const cell of cells) {
      const quotes = Number(bytes[arena.cellStart(row, cell)] === QUOTE);
      const end = arena.cellEnd(row, cell) - quotes;
      bytes[out++] = SPACE;
      endsInClock = false;
      for (let at = arena.cellStart(row, cell) + quotes; at < end; at++) {
        const byte = (bytes[out++] = bytes[at]);
        if (byte < SPACE || byte === QUOTE || byte === BACKSLASH) return false;
        endsInClock ||= byte === COLON;
      }
    }
    bytes[start] = bytes[out] = QUOTE;
    if (endsInClock) this.close(start, out + 1);
    return endsInClock;
  }

  private write(text: string): this {
    const start = this.store.reserve(text.length * 3 + 1);
    return this.close(start, start + this.store.arena.write(text, start));
  }

  private close(start: number, end: number): this {
    this.start = start;
    this.end = end;
    this.store.arena.bytes[end] = 0;
    this.store.claim(end + 1);
    return this;
  }
}
