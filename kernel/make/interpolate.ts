// Makes the rows that lie between two of a port's own. `Interpolator.between` is the twin, and does what this will not.
import { ROW_BOUNDS, ROW_HIGH, ROW_LOW, ROW_SIZE } from "../../src/core/rows/layout";
import {
  ASK_BYTES,
  ASK_FROM,
  ASK_OUT,
  ASK_RESULT,
  ASK_SHARE,
  ASK_TO,
  BLEND_COUNT,
  BLEND_EARLIER,
  BLEND_LATER,
  BLEND_ORIGINS,
  BLEND_TIMES,
  BLEND_WIDTH,
  DOUBLE_TEXT_BYTES,
  DOUBLES_AT_ONCE,
  ENTRY_BYTES,
  NUMBER_BYTES,
  PAIRING_ASKS,
  PAIRING_ASKS_END,
  PAIRING_CELLS,
  PAIRING_EARLIER,
  PAIRING_ENTRIES,
  PAIRING_IS_TYPED,
  PAIRING_LISTED_END,
  PAIRING_NAMES,
  PAIRING_NAMES_END,
  PAIRING_ROOM,
  PAIRING_ROOM_CELLS,
} from "../../src/core/rows/making";
import { COMMA, byteAt, copyBlock, put } from "../bytes";
import { putDouble, spellDoubles } from "../encode/double";
import { differInLength } from "../json-walk";
import { ArrayTexts, listElements, putArray } from "./arrays";
import { ASK, BLEND, BLEND_ARRAY, ENTRY_ACTION, ENTRY_FROM, ENTRY_SPAN, ENTRY_TO, KEEP, TAKE_LATER } from "./pairing";
import { isPairingFor, Pair, readPair } from "./pairing";
import { findPartners } from "./partners";
import { cellEnd, cellStart, finishRow, putCell, putEmpty, setMadeEnd } from "./row";
import { listTree } from "./trees";

/** How many doubles the last call of `listCells` listed. */
let listed: u32 = 0;
let nextAsk: u32 = 0;

/**
 * Puts new rows in place of a port's earlier ones, from this result on. Returns the first result that it has not done:
 * one that JavaScript must see first, is not plain, or does not fit. If it has listed some from there on that have asks,
 * `finishRows` must follow.
 */
export function interpolateRows(task: u32, port: u32, result: u32, pairing: u32, out: u32, outEnd: u32): u32 {
  Pair.earlier = Pair.later = 0;
  store<u32>(pairing, 0, PAIRING_EARLIER);
  store<u32>(pairing, (nextAsk = load<u32>(pairing, PAIRING_ASKS)), PAIRING_ASKS_END);
  while (pairNext(task, port, result, pairing)) {
    const end = listCells(task, port, result, pairing, outEnd - out);
    store<u32>(pairing, end, PAIRING_LISTED_END);
    if (end == result || load<u32>(pairing, PAIRING_ASKS_END) != load<u32>(pairing, PAIRING_ASKS)) break;
    out = finishRows(task, port, result, end, pairing, out);
    result = end;
  }
  setMadeEnd(out);
  return result;
}

/** Makes the rows of results that have been listed. Returns where the next row may start. */
export function finishRows(task: u32, port: u32, result: u32, end: u32, pairing: u32, out: u32): u32 {
  spellDoubles(load<u32>(pairing, PAIRING_ROOM), listed, textsOf(pairing));
  return makeRows(task, port, result, end, pairing, out);
}

/** Readies the pairing for the next result that is to be interpolated, if there is one. */
function pairNext(task: u32, port: u32, result: u32, pairing: u32): bool {
  for (; result < load<u32>(task, BLEND_COUNT); result++) {
    const slot = (result * load<u32>(task, BLEND_WIDTH) + port) * 4;
    const later = load<u32>(load<u32>(task, BLEND_LATER) + slot) * 8;
    if (later == 0) continue;
    const earlier = load<u32>(load<u32>(task, BLEND_EARLIER) + slot) * 8;
    if ((earlier == Pair.earlier && later == Pair.later) || isPairingFor(pairing, earlier, later)) return true;
    Pair.earlier = Pair.later = 0;
    return findPartners(pairing, earlier, later) && readPair(pairing, earlier, later);
  }
  return false;
}

function textsOf(pairing: u32): u32 {
  return load<u32>(pairing, PAIRING_ROOM) + load<u32>(pairing, PAIRING_ROOM_CELLS) * 8;
}

function actionsOf(pairing: u32): u32 {
  return textsOf(pairing) + load<u32>(pairing, PAIRING_ROOM_CELLS) * DOUBLE_TEXT_BYTES;
}

/** Lists the action for each cell of some results, and the blends. Returns the first result that it has left. */
function listCells(task: u32, port: u32, result: u32, pairing: u32, room: u32): u32 {
  const stride = load<u32>(task, BLEND_WIDTH) * 4;
  const cells = load<u32>(pairing, PAIRING_CELLS);
  const end = min(load<u32>(task, BLEND_COUNT), result + u32(DOUBLES_AT_ONCE) / max<u32>(cells, 1) + 1);
  const first = load<u32>(pairing, PAIRING_ROOM);
  let blends = first;
  let actions = actionsOf(pairing);
  for (
    let slot = result * stride + port * 4;
    result < end && blends - first <= u32(DOUBLES_AT_ONCE) * 8;
    result++, slot += stride
  ) {
    const later = load<u32>(load<u32>(task, BLEND_LATER) + slot) * 8;
    if (later == 0) continue;
    const earlier = load<u32>(load<u32>(task, BLEND_EARLIER) + slot) * 8;
    const isNew = (earlier ^ Pair.earlier) | (later ^ Pair.later);
    if (isNew && !(isPairingFor(pairing, earlier, later) && readPair(pairing, earlier, later))) break;
    const origin = load<u32>(load<u32>(task, BLEND_ORIGINS) + result * 4) * 8;
    const time = origin != 0 ? origin : load<u32>(task, BLEND_TIMES) + result * 16;
    const share = ticksBetween(earlier, time) / ticksBetween(earlier, later);
    // Without a use here, V8 would divide again for each cell.
    store<f64>(blends, share);
    const next = listRow(pairing, cells, share, actions, blends, result);
    const size = load<u32>(earlier, ROW_SIZE) + (cells + ((next - blends) >> 3)) * NUMBER_BYTES;
    if (!next || size > room) break;
    store<u32>(pairing, nextAsk, PAIRING_ASKS_END);
    room -= size;
    actions += cells;
    blends = next;
  }
  listed = (blends - first) >> 3;
  return result;
}

/** Returns the end of the blends, or 0 if an array is not plain. */
function listRow(pairing: u32, cells: u32, share: f64, actions: u32, blends: u32, result: u32): u32 {
  const end = actions + cells;
  for (let entry = pairing + PAIRING_ENTRIES; actions < end; entry += ENTRY_BYTES) {
    const action = load<i32>(entry, ENTRY_ACTION);
    store<u8>(actions++, action);
    if (action == KEEP) continue;
    if (action == BLEND) {
      store<f64>(blends, blendOf(entry, share));
      blends += 8;
    } else if (action == ASK) {
      store<u8>(actions - 1, BLEND);
      addAsk(entry, share, blends, result);
      blends += 8;
    } else if (action == BLEND_ARRAY && !(blends = listArray(pairing, entry, share, blends, actions - 1))) break;
  }
  return blends;
}

function blendOf(entry: u32, share: f64): f64 {
  return load<f64>(entry, ENTRY_FROM) + load<f64>(entry, ENTRY_SPAN) * share;
}

/** Unless it is answered, the cell is blended as any other is. */
function addAsk(entry: u32, share: f64, blend: u32, result: u32): void {
  store<f64>(blend, blendOf(entry, share));
  store<f64>(nextAsk, load<f64>(entry, ENTRY_FROM), ASK_FROM);
  store<f64>(nextAsk, load<f64>(entry, ENTRY_TO), ASK_TO);
  store<f64>(nextAsk, share, ASK_SHARE);
  store<u32>(nextAsk, blend, ASK_OUT);
  store<u32>(nextAsk, result, ASK_RESULT);
  nextAsk += ASK_BYTES;
}

/** It leaves room for the cells that follow. An array whose length changes gets another action. */
function listArray(pairing: u32, entry: u32, share: f64, blends: u32, action: u32): u32 {
  const cell = (entry - pairing - PAIRING_ENTRIES) / ENTRY_BYTES;
  const partner = partnerOf(pairing, cell);
  const end = textsOf(pairing) - load<u32>(pairing, PAIRING_CELLS) * 8;
  const one = cellStart(Pair.earlier, cell);
  const oneEnd = cellEnd(Pair.earlier, cell);
  const other = cellStart(Pair.later, partner);
  const otherEnd = cellEnd(Pair.later, partner);
  const next = listElements(one, oneEnd, other, otherEnd, share, blends, end);
  if (next || !load<bool>(pairing, PAIRING_IS_TYPED)) return next;
  const names = load<u32>(pairing, PAIRING_NAMES);
  if (!differInLength(one, other))
    return listTree(one, other, share, blends, end, names, load<u32>(pairing, PAIRING_NAMES_END));
  store<u8>(action, KEEP);
  return blends;
}

function ticksBetween(from: u32, to: u32): f64 {
  return (
    (load<f64>(to, ROW_HIGH) - load<f64>(from, ROW_HIGH)) * 1e15 + (load<f64>(to, ROW_LOW) - load<f64>(from, ROW_LOW))
  );
}

function makeRows(task: u32, port: u32, result: u32, end: u32, pairing: u32, row: u32): u32 {
  const stride = load<u32>(task, BLEND_WIDTH) * 4;
  const toLater = load<u32>(task, BLEND_LATER) - load<u32>(task, BLEND_EARLIER);
  const cells = load<u32>(pairing, PAIRING_CELLS);
  let text = textsOf(pairing);
  let actions = actionsOf(pairing);
  for (let slot = load<u32>(task, BLEND_EARLIER) + result * stride + port * 4; result < end; result++, slot += stride) {
    if (load<u32>(slot + toLater) == 0) continue;
    const earlier = load<u32>(slot) * 8;
    store<u32>(slot, row / 8);
    copyBlock(row, earlier);
    let out = row + load<u32>(earlier, ROW_BOUNDS);
    for (let cell: u32 = 0; cell < cells; cell++) {
      const action = byteAt(actions++);
      if (action == BLEND) {
        out = putDouble(out, text);
        text += DOUBLE_TEXT_BYTES;
      } else if (action == KEEP) out = putCell(out, earlier, cell);
      else if (action == BLEND_ARRAY) {
        const blend = load<u32>(pairing, PAIRING_ROOM) + ((text - textsOf(pairing)) / DOUBLE_TEXT_BYTES) * 8;
        const isTyped = load<bool>(pairing, PAIRING_IS_TYPED);
        out = putArray(out, cellStart(earlier, cell), cellEnd(earlier, cell), blend, text, isTyped);
        text = ArrayTexts.end;
      } else if (action == TAKE_LATER) out = putCell(out, load<u32>(slot + toLater) * 8, partnerOf(pairing, cell));
      else out = putEmpty(out, load<bool>(pairing, PAIRING_IS_TYPED));
      out = put(out, COMMA);
      store<u32>(row + cell * 4, out - row, ROW_BOUNDS + 4);
    }
    row = finishRow(row, out);
  }
  return row;
}

function partnerOf(pairing: u32, cell: u32): u32 {
  return load<u32>(pairing + cell * ENTRY_BYTES, PAIRING_ENTRIES);
}
