import { NO_MESSAGE, type Rename } from "../messages/messages.js";
import { messageOf, type Queue } from "../messages/queue.js";
import { THRESHOLDS } from "../thresholds.js";
import type { Arena } from "./arena.js";
import { MOVED, ROW_BOUNDS, ROW_LINE, ROW_SCHEMA, ROW_SIZE, ROW_STATUS } from "./layout.js";
import type { Block } from "./memory.js";
import type { Schema } from "./schema.js";
import { Schemas } from "./schemas.js";

/** A batch is at most about this many bytes of rows. */
export const MOST_BATCH_BYTES = THRESHOLDS.batchBytes;
/** The kernel copies in blocks. */
const COPY_OVERRUN = 16;
const COMMA = 0x2c;
const LEAST_LIVE_SHARE = 0.75;

/** A block that holds rows up to `top`. */
export interface Page {
  readonly block: Block;
  top: number;
}

export interface RowParts {
  line: number;
  status: number;
  cells: readonly string[];
  text?: string;
}

/**
 * Holds rows end to end. Nearly all are dead moments after they are made, so none is freed by itself: now and then the
 * few that are still needed are moved to fresh pages, and the old pages are used again while they are warm in the cache.
 */
export class RowStore {
  readonly schemas: Schemas;
  /** Bytes made since the last collection, and bytes that it kept. */
  fresh = 0;
  kept = 0;
  /** How many of those are there only because schemas are shared, if that has been counted. */
  keptOverhead = 0;
  /** Bytes of dead rows that were left among the kept. */
  private spared = 0;
  private pages: Block[] = [];
  /** Pages that were lent, and may have room to be lent again. They are not among `pages`. */
  private returned: Page[] = [];
  private batchList: RowStore["list"] | undefined;
  private top = 0;
  private end = 0;

  /** No batch may be asked for that has more than `batchBytes`. */
  constructor(
    readonly arena: Arena,
    private readonly batchBytes = MOST_BATCH_BYTES,
  ) {
    this.schemas = new Schemas(arena);
  }

  /** Where the kernel lists the rows of a batch, and a copy of that list, which lasts until the next batch. */
  get list(): { block: Block; copy: Int32Array } {
    const rows = Math.ceil(this.batchBytes / ROW_BOUNDS) + 1;
    return (this.batchList ??= { block: this.arena.allocate(rows * 4), copy: new Int32Array(rows) });
  }

  /** An address with this much room after it. Nothing is taken until `claim`. */
  reserve(size: number): number {
    if (this.top + size > this.end) {
      const page = this.newPage(size);
      this.pages.push(page);
      this.top = page.start;
      this.end = page.end;
    }
    return this.top;
  }

  claim(end: number): void {
    const size = (end - this.top + 7) & ~7;
    this.fresh += size;
    this.top += size;
  }

  /** A page with this much room, for rows that are made elsewhere. No collection frees it until it is taken back. */
  lend(size: number): Page {
    for (let page; (page = this.returned.pop()); this.pages.push(page.block)) {
      if (page.top + size <= page.block.end) return page;
    }
    const block = this.newPage(size);
    return { block, top: block.start };
  }

  /** The rows in a page that was lent now reach this far. */
  claimIn(page: Page, end: number): void {
    this.fresh += end - page.top;
    page.top = end;
  }

  takeBack(page: Page): void {
    this.returned.push(page);
  }

  copy(row: number): number {
    const size = this.arena.sizeOf(row);
    const start = this.reserve(size);
    this.claim(start + size);
    const { words } = this.arena;
    const to = start / 4;
    // A call to copy costs as much as a short row does word by word.
    if (size > 256) words.copyWithin(to, row * 2, row * 2 + size / 4);
    else for (let index = 0; index < size >> 2; index++) words[to + index] = words[row * 2 + index];
    return start / 8;
  }

  /** A row from the spellings of its cells. Its time is left for the caller to set. */
  build(schema: Schema, { line, status, cells, text = "" }: RowParts): number {
    const firstCell = ROW_BOUNDS + (schema.cells + 1) * 4;
    const content = cells.length > 0 ? `${cells.join(",")},${text}` : text;
    const start = this.reserve(firstCell + content.length * 3);
    const { times, words } = this.arena;
    const length = this.arena.write(content, start + firstCell);
    const bounds = (start + ROW_BOUNDS) / 4;
    words.fill(0, start / 4, bounds);
    words[bounds] = firstCell;
    cells.forEach((cell, index) => {
      words[bounds + index + 1] =
        words[bounds + index] + (length === content.length ? cell.length : Buffer.byteLength(cell)) + 1;
    });
    times[(start + ROW_LINE) / 8] = line;
    words[(start + ROW_SCHEMA) / 4] = schema.id;
    words[(start + ROW_SIZE) / 4] = firstCell + length;
    words[(start + ROW_STATUS) / 4] = status;
    this.claim(start + firstCell + length);
    return start / 8;
  }

  /** A row as its input would have given it if no schema were shared, but without its time. */
  unshared(row: number): number {
    const { arena, schemas } = this;
    const schema = schemas.of(row);
    const { cells, spec } = (schema.base ?? schema).ownRecordOf(row);
    return this.build(schemas.addOnce(spec), { line: arena.lineOf(row), status: arena.statusOf(row), cells });
  }

  /** A copy of a row, in which the cells that have a spelling here get that. */
  derive(row: number, spellings: readonly (string | undefined)[]): number {
    let room = this.arena.sizeOf(row) + COPY_OVERRUN;
    for (const spelling of spellings) room += (spelling?.length ?? 0) * 3;
    const start = this.reserve(room);
    const { bytes, kernel, words } = this.arena;
    const bounds = (start + ROW_BOUNDS) / 4;
    kernel.copyText(start, row * 8, ROW_BOUNDS + 4);
    let out = start + words[bounds];
    for (let cell = 0; cell < spellings.length; cell++) {
      const spelling = spellings[cell];
      if (spelling !== undefined) out = this.arena.writeShort(spelling, out);
      else {
        const from = this.arena.cellStart(row, cell);
        out = kernel.copyText(out, from, this.arena.cellEnd(row, cell) - from) >>> 0;
      }
      bytes[out++] = COMMA;
      words[bounds + cell + 1] = out - start;
    }
    words[(start + ROW_SIZE) / 4] = out - start;
    this.claim(out);
    return start / 8;
  }

  /** A copy of a row, with more cells after its own. */
  extend(row: number, schema: Schema, spellings: readonly string[]): number {
    const own = schema.cells - spellings.length;
    const [from, to] = [this.arena.cellStart(row, 0), this.arena.cellStart(row, own)];
    const firstCell = ROW_BOUNDS + (schema.cells + 1) * 4;
    let room = firstCell + to - from + COPY_OVERRUN;
    for (const spelling of spellings) room += spelling.length * 3 + 1;
    const start = this.reserve(room);
    const { bytes, words } = this.arena;
    const bounds = (start + ROW_BOUNDS) / 4;
    for (let word = 0; word < ROW_BOUNDS / 4; word++) words[start / 4 + word] = words[row * 2 + word];
    for (let cell = 0; cell <= own; cell++) words[bounds + cell] = this.arena.cellStart(row, cell) - from + firstCell;
    this.arena.kernel.copyText(start + firstCell, from, to - from);
    let out = start + firstCell + to - from;
    bytes[out - 1] = COMMA;
    for (let added = 0; added < spellings.length; added++) {
      out = this.arena.writeShort(spellings[added], out);
      bytes[out++] = COMMA;
      words[bounds + own + added + 1] = out - start;
    }
    words[(start + ROW_SCHEMA) / 4] = schema.id;
    words[(start + ROW_SIZE) / 4] = out - start;
    this.claim(out);
    return start / 8;
  }

  /** Keeps the rows that `visit` passes through `move`, under new numbers, and frees all others. */
  collect(visit: (move: Rename) => void, onKept?: (row: number) => void): void {
    const old = this.pages.concat(this.returned.map(({ block }) => block));
    this.pages = [];
    this.returned = [];
    this.top = this.end = this.fresh = this.spared = this.keptOverhead = 0;
    const move: Rename = (row) => {
      if (row === NO_MESSAGE) return row;
      if (this.arena.words[row * 2 + ROW_STATUS / 4] === MOVED) return this.arena.words[row * 2 + ROW_SCHEMA / 4];
      const moved = this.copy(row);
      this.arena.words[row * 2 + ROW_STATUS / 4] = MOVED;
      this.arena.words[row * 2 + ROW_SCHEMA / 4] = moved;
      onKept?.(moved);
      return moved;
    };
    if (!onKept) move.queue = this.moveQueue;
    visit(move);
    this.kept = this.fresh;
    this.fresh = 0;
    for (const page of old) this.arena.free(page);
  }

  /** In place of a collection, if `visit` names nearly all rows: to move them would double their room, and free little. */
  keepInPlace(visit: (name: Rename) => void): boolean {
    const live = this.sumOver(visit, (row) => this.arena.sizeOf(row));
    const all = this.kept + this.spared + this.fresh;
    if (live < all * LEAST_LIVE_SHARE) return false;
    [this.kept, this.spared, this.fresh, this.keptOverhead] = [live, all - live, 0, 0];
    return true;
  }

  /** Works out `keptOverhead`, right after a collection. */
  countOverhead(visit: (name: Rename) => void): void {
    const { schemas } = this;
    if (schemas.haveBeenShared) this.keptOverhead = this.sumOver(visit, (row) => schemas.of(row).overheadOf(row));
  }

  /** Each row counts once, however often `visit` names it. */
  private sumOver(visit: (name: Rename) => void, bytesOf: (row: number) => number): number {
    // A bit for each 32 bytes, as no row is that short.
    const marks = new Uint8Array(this.arena.bytes.length / 256);
    let sum = 0;
    const mark: Rename = (row) => {
      const bit = 1 << ((row >> 2) & 7);
      if (row !== NO_MESSAGE && (marks[row >> 5] & bit) === 0) sum += bytesOf(row);
      marks[row >> 5] |= bit;
      return row;
    };
    // What is saved with these names is thrown away, so a queue need not be copied.
    mark.queue = (queue) => {
      for (let position = queue.head; position < queue.tail; position++) mark(messageOf(queue.at(position)));
      return [];
    };
    visit(mark);
    return sum;
  }

  private readonly moveQueue = (queue: Queue): Int32Array => {
    const { arena } = this;
    const { size } = queue;
    const block = arena.allocate(size * 4);
    queue.copyTo(arena, block.start, size);
    for (let done = 0; done < size;) {
      const next = messageOf(arena.words[block.start / 4 + done]);
      done += arena.kernel.moveRows(block.start + done * 4, size - done, this.reserve(arena.sizeOf(next)), this.end);
      this.claim(arena.kernel.movedEnd() >>> 0);
    }
    const entries = new Int32Array(size);
    entries.set(new Int32Array(arena.words.buffer, block.start, size));
    arena.free(block);
    return entries;
  };

  /** For a store that has been cleared, and is not used again. */
  dispose(): void {
    if (this.batchList) this.arena.free(this.batchList.block);
    this.batchList = undefined;
  }

  clear(): void {
    this.collect(() => undefined);
  }

  /** A scan reserves several times what it fills, so a large backlog gets large pages, whose unused ends count for less. */
  private newPage(size: number): Block {
    const { pageBytes } = THRESHOLDS;
    const [least, mostSpare] = this.kept + this.fresh < pageBytes * 4 ? [1, 1] : [8, 16];
    return this.arena.allocate(Math.max(size + Math.min(size, pageBytes * mostSpare), pageBytes * least));
  }
}
