// The layout of the tasks in which the kernel makes rows from other rows. Both compilers read this file, so it holds
// plain numbers only. Offsets are in bytes.

/** The most that a number adds to a row, with its bound and the byte after it. */
export const NUMBER_BYTES = 30;
/** Doubles are spelt so many at a time, and each takes this much room until it is put in a row. */
export const DOUBLES_AT_ONCE = 128;
export const DOUBLE_TEXT_BYTES = 48;

// Interpolation. The first four are the addresses of the results' arrays.
export const BLEND_EARLIER = 0;
export const BLEND_LATER = 4;
export const BLEND_ORIGINS = 8;
export const BLEND_TIMES = 12;
export const BLEND_WIDTH = 16;
export const BLEND_COUNT = 20;
export const BLEND_BYTES = 24;

// A pairing says how to interpolate from the rows of one schema to those of another. It ends with an entry for each cell.
export const PAIRING_EARLIER = 0;
export const PAIRING_LATER = 4;
export const PAIRING_CELLS = 8;
export const PAIRING_IS_TYPED = 12;
/** The kernel's own room lies at this address. It is for so many cells: an even number, with `DOUBLES_AT_ONCE` beyond a row's. */
export const PAIRING_ROOM = 16;
export const PAIRING_ROOM_CELLS = 20;
export const PAIRING_ENTRIES = 24;
/** For each cell, the room has a double, its text, and a byte for what is to be done. */
export const ROOM_CELL_BYTES = 8 + DOUBLE_TEXT_BYTES + 1;

// An entry begins with the cell's partner: a cell of the later row, or one of these two. The rest is the kernel's own.
export const ENTRY_BYTES = 32;
export const NO_PARTNER = -1;
export const NOT_BLENDED = -2;

// Extension. The first four are addresses: of the rows, of the doubles that say which are wanted or else 0, and of two
// lists that the kernel adds to, and whose lengths follow. It ends with the address of a vector for each new cell.
export const EXTEND_ROWS = 0;
export const EXTEND_TRUTHS = 4;
export const EXTEND_MADE = 8;
export const EXTEND_FILTERED = 12;
export const EXTEND_MADE_COUNT = 16;
export const EXTEND_FILTERED_COUNT = 20;
export const EXTEND_COUNT = 24;
export const EXTEND_OWN_SCHEMA = 28;
export const EXTEND_OWN_CELLS = 32;
export const EXTEND_NEW_SCHEMA = 36;
export const EXTEND_NEW_CELLS = 40;
export const EXTEND_IS_TYPED = 44;
export const EXTEND_VECTORS = 48;
