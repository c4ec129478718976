// Finds the partner of each cell of a row: the cell of a later row that has the same path.
import { ROW_SCHEMA } from "../../src/core/rows/layout";
import {
  DESCRIBED_IS_CHECKED,
  DESCRIBED_PATHS,
  ENTRY_BYTES,
  NOT_BLENDED,
  PAIRING_CELLS,
  PAIRING_EARLIER,
  PAIRING_ENTRIES,
  PAIRING_IS_TYPED,
  PAIRING_LATER,
  PAIRING_MARKS,
  PAIRING_NAMES,
  PAIRING_NAMES_END,
  PAIRING_PORT,
  PATHS_CELLS,
  PATHS_COUNT,
  PATHS_HAVE_KEYS,
  PATHS_IS_TYPED,
  PATHS_MARKS,
  PATHS_PIECES,
  PIECE_BYTES,
  PIECE_CELL,
  PIECE_LENGTH,
  PIECE_TEXT,
  PORT_TABLE,
  PORT_UNCHECKED_ROW,
} from "../../src/core/rows/making";
import { copy } from "../bytes";
import { entryOf } from "../schema-table";
import { NAME_BYTES, NAME_PARTNER, NAME_VALUE, pairNames, putName } from "./names";
import { mayNameNewQuaternion } from "./quaternions";
import { cellEnd, cellStart } from "./row";

/** Paths that are spelt out fill the room for names from its end down to here. */
let spelt: u32 = 0;

/** Lays out the pairing of these two rows, unless JavaScript must see them first. */
export function findPartners(pairing: u32, earlier: u32, later: u32): bool {
  const port = load<u32>(pairing, PAIRING_PORT);
  const ofEarlier = entryOf(load<u32>(port, PORT_TABLE), earlier);
  const ofLater = entryOf(load<u32>(port, PORT_TABLE), later);
  if (!ofEarlier || !ofLater || !load<bool>(ofEarlier, DESCRIBED_IS_CHECKED)) return false;
  const one = load<u32>(ofEarlier, DESCRIBED_PATHS);
  const other = load<u32>(ofLater, DESCRIBED_PATHS);
  const hasKeys = load<bool>(one, PATHS_HAVE_KEYS);
  if (hasKeys) store<u32>(port, earlier / 8, PORT_UNCHECKED_ROW);
  if (load<u32>(one, PATHS_IS_TYPED) != load<u32>(other, PATHS_IS_TYPED)) return false;

  const first = load<u32>(pairing, PAIRING_NAMES);
  const second = first + load<u32>(one, PATHS_COUNT) * NAME_BYTES;
  const end = second + load<u32>(other, PATHS_COUNT) * NAME_BYTES;
  spelt = load<u32>(pairing, PAIRING_NAMES_END);
  if (!listPaths(one, earlier, first, end) || !listPaths(other, later, second, end)) return false;
  if (!pairNames(first, second, end, spelt)) return false;
  if (hasKeys && mayNameNewQuaternion(port, earlier, first, second)) return false;
  store<u32>(port, 0, PORT_UNCHECKED_ROW);

  const cells = load<u32>(one, PATHS_CELLS);
  for (let cell: u32 = 0; cell < cells; cell++) store<i32>(pairing + cell * ENTRY_BYTES, NOT_BLENDED, PAIRING_ENTRIES);
  for (let name = first; name < second; name += NAME_BYTES)
    store<i32>(pairing + load<u32>(name, NAME_VALUE) * ENTRY_BYTES, load<i32>(name, NAME_PARTNER), PAIRING_ENTRIES);
  store<u32>(pairing, cells, PAIRING_CELLS);
  store<u32>(pairing, load<u32>(one, PATHS_MARKS), PAIRING_MARKS);
  store<u32>(pairing, load<u32>(one, PATHS_IS_TYPED), PAIRING_IS_TYPED);
  // With keys in cells, it holds for no other rows.
  const holds = !hasKeys && !load<bool>(other, PATHS_HAVE_KEYS);
  store<u32>(pairing, holds ? load<u32>(earlier, ROW_SCHEMA) : 0, PAIRING_EARLIER);
  store<u32>(pairing, load<u32>(later, ROW_SCHEMA), PAIRING_LATER);
  return true;
}

/** Lists each path with its cell. It fails if what it spells out would reach down to `floor`. */
function listPaths(paths: u32, row: u32, name: u32, floor: u32): bool {
  let piece = paths + PATHS_PIECES;
  for (let count = load<u32>(paths, PATHS_COUNT); count > 0; count--, piece += PIECE_BYTES) {
    let start = load<u32>(piece, PIECE_TEXT);
    let length = load<u32>(piece, PIECE_LENGTH);
    if (load<i32>(piece, PIECE_CELL) >= 0) {
      length = lengthOfPath(piece, row);
      // A copy may write 16 bytes too many.
      if (length + 16 > spelt - floor) return false;
      start = spelt -= length + 16;
      piece = spellPath(piece, row, start);
    }
    name = putName(name, start, length, ~load<i32>(piece, PIECE_CELL));
  }
  return true;
}

function lengthOfPath(piece: u32, row: u32): u32 {
  let length = load<u32>(piece, PIECE_LENGTH);
  for (let key: i32; (key = load<i32>(piece, PIECE_CELL)) >= 0;)
    length += lengthOfKey(row, key) + load<u32>((piece += PIECE_BYTES), PIECE_LENGTH);
  return length;
}

/** Returns its last piece. */
function spellPath(piece: u32, row: u32, out: u32): u32 {
  for (; ; piece += PIECE_BYTES) {
    out = copy(out, load<u32>(piece, PIECE_TEXT), load<u32>(piece, PIECE_LENGTH));
    const key = load<i32>(piece, PIECE_CELL);
    if (key < 0) break;
    out = copy(out, cellStart(row, key) + 1, lengthOfKey(row, key));
  }
  return piece;
}

/** Without its quotes. A key in a cell has no escapes. */
function lengthOfKey(row: u32, cell: u32): u32 {
  return cellEnd(row, cell) - cellStart(row, cell) - 2;
}
