// Has the kernel make the records of a list of windows. `Records.build` is the twin.
import { Tag } from "../../../core/expressions/vector.js";
import type { Results } from "../../../core/messages/results.js";
import type { Codec } from "../../../core/rows/codec.js";
import { NO_CELL } from "../../../core/rows/fields.js";
import { ROW_BOUNDS } from "../../../core/rows/layout.js";
import { COLUMN_BYTES, COLUMN_FIRST, NUMBER_BYTES } from "../../../core/rows/making.js";
import type { Block } from "../../../core/rows/memory.js";
import type { Schema } from "../../../core/rows/schema.js";
import type { RowStore } from "../../../core/rows/store.js";
import { compareAt, ticksAt } from "../../../core/time/instant.js";
import { zoneSuffix } from "../../../core/time/iso.js";
import type { Spelling } from "../../../core/time/spelling.js";
import { floorDivide } from "../../../core/time/ticks.js";
import type { RowList } from "../../../inputs/fields/row-list.js";
import {
  MOST_TIME_BYTES,
  WHOLE_BYTES,
  WHOLE_CELLS,
  WHOLE_COLUMNS,
  WHOLE_END_CELL,
  WHOLE_HAS_END,
  WHOLE_IS_DATE,
  WHOLE_IS_TYPED,
  WHOLE_KEY_BASE,
  WHOLE_KEY_CELLS,
  WHOLE_KEY_LIST,
  WHOLE_OFFSET,
  WHOLE_PLACES,
  WHOLE_ROWS,
  WHOLE_SCHEMA,
  WHOLE_SPANS,
  WHOLE_START_CELL,
  WHOLE_SUFFIX,
  WHOLE_SUFFIX_LENGTH,
  WHOLE_TEXTS,
  WHOLE_TIMES,
} from "../layout.js";
import { type KeyCells, putTexts, roomForTexts } from "./key-cells.js";
import type { WindowList } from "./list.js";
import type { Column } from "./star-values.js";

export interface RecordStyle {
  spelling: Spelling;
  codec: Codec;
  hasEnd: boolean;
  keyCount: number;
  /** Whether the start and the end are those of rows, and are written as they came. */
  copiesStart: boolean;
  copiesEnd: boolean;
}

/** Where the windows of a list get their lines, their times as written and their keys. */
export interface RecordSources {
  /** Those that the spans are of, and the cell that has their times. */
  rows: RowList;
  timeCell: number;
  /** By window, the number of its series. */
  series: Int32Array;
}

const MOST_BYTES_AT_ONCE = 2 << 20;
/** For the header and the times, and for what the kernel writes past a cell's end. */
const BYTES_BESIDE_CELLS = ROW_BOUNDS + 2 * MOST_TIME_BYTES + 64;
/** No zone changes its offset and changes it back within this many seconds. */
const DAY = 86_400;

export class RecordMaker {
  private readonly task: Int32Array;
  private columns: Int32Array = new Int32Array(0);

  constructor(
    private readonly store: RowStore,
    private readonly windows: WindowList,
    private readonly keys: KeyCells,
    private readonly style: RecordStyle,
  ) {
    const task = (this.task = store.arena.newList(WHOLE_BYTES / 4));
    task[WHOLE_SPANS / 4] = windows.spans.byteOffset;
    task[WHOLE_TIMES / 4] = windows.times.byteOffset;
    task[WHOLE_KEY_CELLS / 4] = style.keyCount;
    task[WHOLE_KEY_LIST / 4] = keys.list.byteOffset;
    task[WHOLE_PLACES / 4] = style.spelling.places;
    task[WHOLE_IS_DATE / 4] = Number(style.spelling.offsetAt !== undefined);
    task[WHOLE_IS_TYPED / 4] = Number(style.codec.isTyped);
    task[WHOLE_HAS_END / 4] = Number(style.hasEnd);
  }

  /** Gives the kernel the first start's offset from UTC, and returns how many of these windows share it. */
  takeOffset({ count, times }: WindowList): number {
    const { copiesEnd, hasEnd, spelling } = this.style;
    const { offsetAt, places } = spelling;
    if (!offsetAt || copiesEnd || count === 0) return count;
    const second = 10n ** BigInt(places);
    const startOf = (window: number) => Number(floorDivide(ticksAt(times, window * 4), second));
    const lastOf = (window: number) => Number(floorDivide(ticksAt(times, window * 4 + (hasEnd ? 2 : 0)), second));
    const offset = offsetAt(startOf(0));
    const suffix = zoneSuffix(offset);
    const { arena } = this.store;
    arena.times[(this.task.byteOffset + WHOLE_OFFSET) / 8] = offset ?? 0;
    this.task[WHOLE_SUFFIX_LENGTH / 4] = arena.write(suffix, this.task.byteOffset + WHOLE_SUFFIX);
    const last = lastOf(count - 1);
    // Windows are in the order of their ends.
    let earliest = 0;
    for (let window = 1; hasEnd && window < count; window++)
      if (compareAt(times, window * 4, earliest * 4) < 0) earliest = window;
    const first = startOf(earliest);
    let shared = last - first < DAY && offsetAt(first) === offset && offsetAt(last) === offset ? count : 0;
    while (shared < count && offsetAt(startOf(shared)) === offset && (!hasEnd || offsetAt(lastOf(shared)) === offset))
      shared++;
    return shared;
  }

  /** Each record gets a cell from each column. Makes none, and returns false, if one is not plain. */
  emit(sources: RecordSources, schema: Schema, columns: readonly Column[], results: Results): boolean {
    const { rows, series, timeCell } = sources;
    const { keys, store, style, task, windows } = this;
    const { arena } = store;
    const texts = this.writeTexts(withValues(columns, windows.count));
    const keyBytes = keys.find(series, windows.count);
    task[WHOLE_KEY_BASE / 4] = keys.block.start;
    task[WHOLE_ROWS / 4] = rows.address;
    task[WHOLE_START_CELL / 4] = style.copiesStart ? timeCell : NO_CELL;
    task[WHOLE_END_CELL / 4] = style.copiesEnd ? timeCell : NO_CELL;
    task[WHOLE_TEXTS / 4] = texts.start;
    task[WHOLE_SCHEMA / 4] = schema.id;
    task[WHOLE_CELLS / 4] = columns.length;
    task[WHOLE_COLUMNS / 4] = this.list(columns);
    results.makeRoom(windows.count);
    const out = store.reserve(
      windows.count * sizeOf(columns.length + style.keyCount) + keyBytes + texts.end - texts.start,
    );
    const list = results.messages.byteOffset + results.count * 4;
    const end = arena.kernel.makeRecords(task.byteOffset, windows.count, out, list) >>> 0;
    arena.free(texts);
    if (end === 0) return false;
    store.claim(end);
    results.takeAdded(windows.count);
    return true;
  }

  /** Returns their address. */
  private list(columns: readonly Column[]): number {
    const words = (this.columns = this.store.arena.lengthen(this.columns, (columns.length * COLUMN_BYTES) / 4));
    for (let cell = 0; cell < columns.length; cell++) {
      words[(cell * COLUMN_BYTES) / 4] = columns[cell].vector.address;
      words[(cell * COLUMN_BYTES + COLUMN_FIRST) / 4] = columns[cell].first;
    }
    return words.byteOffset;
  }

  /** Spells the entries that the kernel cannot, in the order in which it will need them, each after its length. */
  private writeTexts(columns: readonly Column[]): Block {
    const { store, style, windows } = this;
    const texts: string[] = [];
    for (let window = 0; window < windows.count && columns.length > 0; window++) {
      for (const { first, vector } of columns)
        if (vector.tags[first + window] === Tag.OTHER) texts.push(vector.spell(first + window, style.codec));
    }
    const block = store.arena.allocate(roomForTexts(texts));
    putTexts(store.arena, texts, block.start);
    return block;
  }
}

/** How many records of so many cells are made at once. */
export function mostRecords(cells: number): number {
  return Math.ceil(MOST_BYTES_AT_ONCE / sizeOf(cells));
}

/** Those that have an OTHER among so many entries. */
function withValues(columns: readonly Column[], count: number): Column[] {
  return columns.filter(({ first, vector }) => vector.has(Tag.OTHER, first, first + count));
}

function sizeOf(cells: number): number {
  return BYTES_BESIDE_CELLS + cells * NUMBER_BYTES;
}
