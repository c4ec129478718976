// Makes the records of a `WindowList`. `Records.build` is the twin.
import { TAG_OTHER } from "../../src/core/expressions/layout";
import { NUMBER, ROW_BOUNDS, ROW_HIGH, ROW_KEY, ROW_LINE, ROW_SCHEMA, ROW_STATUS } from "../../src/core/rows/layout";
import {
  MOST_PICKED_BYTES,
  MOST_TIME_BYTES,
  SPAN_BYTES,
  TIMES_BYTES,
  TIMES_END,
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
} from "../../src/operators/window/layout";
import { COMMA, QUOTE, copy, put } from "../bytes";
import { rowAt } from "../compute/steps";
import { spellDate, spellDecimal } from "../encode/time";
import { wordAt } from "../operate/lists";
import { beginEntries, spellEntry, tagOfEntry } from "./entries";
import { cellEnd, cellStart, finishRow } from "./row";

/** Lists a record for each window, for which there must be room. Returns where they end, or 0 if one is not plain. */
export function makeRecords(task: u32, count: u32, out: u32, list: u32): u32 {
  beginEntries(load<u32>(task, WHOLE_COLUMNS), load<u32>(task, WHOLE_CELLS), count, 0);
  for (let window: u32 = 0; window < count && out != 0; window++) {
    store<u32>(list + window * 4, out / 8);
    out = makeRecord(out, task, window);
  }
  return out;
}

function makeRecord(made: u32, task: u32, window: u32): u32 {
  const cells = load<u32>(task, WHOLE_CELLS);
  const hasEnd = load<u32>(task, WHOLE_HAS_END);
  const keyCells = load<u32>(task, WHOLE_KEY_CELLS);
  let key = load<u32>(task, WHOLE_KEY_BASE) + wordAt(load<u32>(task, WHOLE_KEY_LIST), window);
  const span = load<u32>(task, WHOLE_SPANS) + window * SPAN_BYTES;
  const times = load<u32>(task, WHOLE_TIMES) + window * TIMES_BYTES;
  v128.store(made, v128.load(times), ROW_HIGH);
  // An empty window has no row, and so no line.
  const first = rowAt(load<u32>(task, WHOLE_ROWS), load<u32>(span));
  store<f64>(made, load<u32>(span) == load<u32>(span, 4) ? 0 : load<f64>(first, ROW_LINE), ROW_LINE);
  store<u32>(made, load<u32>(task, WHOLE_SCHEMA), ROW_SCHEMA);
  store<u32>(made, 0, ROW_KEY);
  store<u32>(made, NUMBER, ROW_STATUS);
  let bound = made + ROW_BOUNDS;
  let out = bound + (cells + keyCells + hasEnd + 2) * 4;
  store<u32>(bound, out - made);
  out = putTime(out, task, times, load<u32>(span), load<i32>(task, WHOLE_START_CELL));
  for (let cell = -i32(hasEnd + keyCells); out != 0; cell++) {
    out = put(out, COMMA);
    store<u32>((bound += 4), out - made);
    if (cell == cells) return finishRow(made, out);
    if (cell < -i32(keyCells))
      out = putTime(out, task, times + TIMES_END, load<u32>(span, 4), load<i32>(task, WHOLE_END_CELL));
    else if (cell < 0) {
      out = copy(out, key + 4, load<u32>(key));
      key += 4 + load<u32>(key);
    } else if (tagOfEntry(cell, window) == TAG_OTHER) out = putText(out, task);
    else out = spellEntry(out, out + MOST_PICKED_BYTES, cell, window, load<bool>(task, WHOLE_IS_TYPED));
  }
  return 0;
}

function putText(out: u32, task: u32): u32 {
  const text = load<u32>(task, WHOLE_TEXTS) + 4;
  store<u32>(task, text + load<u32>(text - 4), WHOLE_TEXTS);
  return copy(out, text, load<u32>(text - 4));
}

/** Copies a cell of the row at this place, or spells the time if the cell is negative. */
function putTime(out: u32, task: u32, time: u32, place: u32, cell: i32): u32 {
  if (cell < 0) return spellTime(out, task, load<f64>(time), load<f64>(time, 8));
  const row = rowAt(load<u32>(task, WHOLE_ROWS), place);
  const length = cellEnd(row, cell) - cellStart(row, cell);
  return length <= u32(MOST_TIME_BYTES) ? copy(out, cellStart(row, cell), length) : 0;
}

function spellTime(out: u32, task: u32, high: f64, low: f64): u32 {
  const places = load<u32>(task, WHOLE_PLACES);
  if (!load<bool>(task, WHOLE_IS_DATE)) return spellDecimal(out, high, low, places);
  const isTyped = load<bool>(task, WHOLE_IS_TYPED);
  out = spellDate(isTyped ? put(out, QUOTE) : out, high, low, places, load<f64>(task, WHOLE_OFFSET));
  if (out == 0) return 0;
  store<u64>(out, load<u64>(task, WHOLE_SUFFIX));
  out += load<u32>(task, WHOLE_SUFFIX_LENGTH);
  return isTyped ? put(out, QUOTE) : out;
}
