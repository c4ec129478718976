// Guesses where records begin in the middle of a file, and what times they have. No result rests on a guess.
import { StreamopError } from "../../core/errors.js";
import type { Arena } from "../../core/rows/arena.js";
import { KIND_MASK, NO_TIME, PADDED } from "../../core/rows/layout.js";
import { RowStore } from "../../core/rows/store.js";
import { Instant } from "../../core/time/instant.js";
import type { Dialect } from "../../formats/dialect.js";
import type { Source } from "../../formats/source.js";
import { TextSource } from "../../formats/text/source.js";
import type { Input } from "../../inputs/input.js";
import type { Timing } from "../../inputs/time/timing.js";
import { HEAD_BYTES } from "../../io/sample.js";
import type { Location } from "../../io/location.js";
import { openLocation, readAt } from "../../io/read-file.js";
import { isPacked } from "../../io/unpack.js";

export interface FoundRecord {
  start: number;
  end: number;
  /** On the common clock. */
  time: Instant;
}

const LINE_FEED = 0x0a;
const BLOCK_BYTES = [1 << 12, 1 << 16, 1 << 20];
const MOST_LINES = 64;
const BUDGET = 1 << 12;

export class RecordFinder {
  private readonly store: RowStore;
  private readonly source: Source;
  private readonly blank: unknown;
  private readonly isText: boolean;
  private readonly file: ReturnType<typeof openLocation>;

  /** Without a `timing`, times are left as they are written. */
  constructor(
    arena: Arena,
    input: Input,
    readonly location: Location,
    dialect: Dialect,
    private readonly timing?: Timing,
  ) {
    const store = (this.store = new RowStore(arena));
    const options = { ...input.readOptions, scanAhead: undefined };
    this.source = new TextSource({ store, options, origin: { input: input.index, file: location.label }, dialect });
    this.source.stopWaiting?.();
    this.blank = this.source.save();
    this.file = openLocation(location);
    this.isText = !isPacked(readAt(this.file.descriptor, 0, HEAD_BYTES));
  }

  get descriptor(): number {
    return this.file.descriptor;
  }

  /** The first that begins at this byte or soon after it. */
  recordAt(offset: number): FoundRecord | undefined {
    if (this.store.fresh > BUDGET * 16) this.store.clear();
    const from = Math.max(0, offset - 1);
    for (const size of this.isText ? BLOCK_BYTES : []) {
      const block = readAt(this.file.descriptor, from, size);
      let lines = 0;
      for (let start = 0; (start = block.indexOf(LINE_FEED, start) + 1) > 0;) {
        const found = this.readRecord(block, start);
        if (found) return { ...found, start: from + start, end: from + found.end };
        if (++lines === MOST_LINES) return undefined;
      }
      if (block.length < size) break;
    }
    return undefined;
  }

  close(): void {
    this.file.close();
    this.source.dispose();
    this.store.clear();
  }

  private readRecord(block: Buffer, start: number): Omit<FoundRecord, "start"> | undefined {
    const { source } = this;
    try {
      source.load(this.blank);
      for (
        let lines = 0, end;
        lines < MOST_LINES && (end = block.indexOf(LINE_FEED, start) + 1) > 0;
        lines++, start = end
      ) {
        source.push?.(Buffer.from(block.subarray(start, end)));
        const row = source.read(BUDGET)?.rows[0];
        if (row !== undefined)
          return this.isGood(row) ? { end, time: new Instant().load(this.store.arena.times, row) } : undefined;
      }
    } catch (error) {
      if (!(error instanceof StreamopError)) throw error;
    }
    return undefined;
  }

  private isGood(row: number): boolean {
    const status = this.store.arena.statusOf(row);
    return (status & KIND_MASK) < NO_TIME && !(status & PADDED) && !this.timing?.apply(row, this.store.schemas);
  }
}
