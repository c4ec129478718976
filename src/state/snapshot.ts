// All that a run needs to go on, as plain JSON. Rows are saved as text, so the format does not depend on their layout.
import type { SavedWriter } from "../encode/writer.js";
import { NO_MESSAGE } from "../operators/messages.js";
import type { Operator } from "../operators/operator.js";
import type { Keys } from "../ports/keys.js";
import type { Profile } from "../read/probe.js";
import type { SavedReader } from "../read/reader.js";
import type { InputCounts } from "../report/input-accounts.js";
import { memory } from "../rows/kernel.js";
import { NUMBER, REJECTED } from "../rows/layout.js";
import { keptTextOf, lineOf, spellingsOf, statusOf } from "../rows/row.js";
import type { Shape, ShapeSpec } from "../rows/shape.js";
import type { RowStore } from "../rows/store.js";
import { Instant, ticksAt } from "../time/instant.js";
import type { SavedWallClock } from "../time/wall-clock.js";

interface SavedRow {
  shape: number;
  line: number;
  /** In ticks of the common clock. */
  time: string;
  cells: string[];
  text?: string;
  key?: string;
  rejected?: true;
}

export interface SavedInput {
  /** As it was when the run began, which made the clock, and as it is now. */
  founding: Profile;
  profile: Profile;
  reader: SavedReader;
  counts: InputCounts;
  wallClock?: SavedWallClock;
}

export interface SavedOperator {
  shapes: ShapeSpec[];
  /** The operator's state names them by their number, from 1. */
  rows: SavedRow[];
  operator: unknown;
}

export interface Snapshot extends SavedOperator {
  inputs: SavedInput[];
  writer: SavedWriter;
}

interface Holder {
  operator: Operator;
  store: RowStore;
  keys: Keys | undefined;
}

export function saveOperator({ operator, store, keys }: Holder): SavedOperator {
  const shapes = new Map<Shape, number>();
  const numbers = new Map([[NO_MESSAGE, NO_MESSAGE]]);
  const rows: SavedRow[] = [];
  const saved = operator.save((row) => {
    if (!numbers.has(row)) {
      const shape = store.shapes.of(row);
      if (!shapes.has(shape)) shapes.set(shape, shapes.size);
      rows.push({
        shape: shapes.get(shape) as number,
        line: lineOf(row),
        time: String(ticksAt(memory.times, row)),
        cells: spellingsOf(row, shape.cells),
        text: keptTextOf(row, shape.cells) || undefined,
        key: keys?.textOf(row),
        rejected: statusOf(row) & REJECTED ? true : undefined,
      });
      numbers.set(row, rows.length);
    }
    return numbers.get(row) as number;
  });
  return { shapes: [...shapes.keys()].map(({ spec }) => spec), rows, operator: saved };
}

export function loadOperator({ operator, store, keys }: Holder, saved: SavedOperator): void {
  const shapes = saved.shapes.map((spec) => store.shapes.add(spec));
  const rows = saved.rows.map(({ shape, line, time, cells, text, key, rejected }) => {
    const row = store.build(shapes[shape], { line, status: rejected ? NUMBER | REJECTED : NUMBER, cells, text });
    Instant.of(BigInt(time)).store(memory.times, row);
    keys?.assignText(row, key ?? "");
    return row;
  });
  operator.load(saved.operator, (number) => (number === NO_MESSAGE ? number : rows[number - 1]));
}
