// The layout of the tasks in which the kernel makes rows from other rows. Both compilers read this file, so it holds
// plain numbers only. Offsets are in bytes.

/** The most that a number adds to a row, with its bound and the byte after it. */
export const NUMBER_BYTES = 30;
/** Doubles are spelt so many at a time, and each takes this much room until it is put in a row. */
export const DOUBLES_AT_ONCE = 128;
export const DOUBLE_TEXT_BYTES = 48;

// A column gives each row that is made one cell. It is the address of a vector, and the entry that is the first row's.
export const COLUMN_FIRST = 4;
export const COLUMN_BYTES = 8;

// Interpolation. The first four are the addresses of the results' arrays.
export const BLEND_EARLIER = 0;
export const BLEND_LATER = 4;
export const BLEND_ORIGINS = 8;
export const BLEND_TIMES = 12;
export const BLEND_WIDTH = 16;
export const BLEND_COUNT = 20;
export const BLEND_BYTES = 24;

// A pairing says how to interpolate from the rows of one schema to those of another. The kernel fills in the first four,
// and an entry for each cell at the end.
export const PAIRING_EARLIER = 0;
export const PAIRING_LATER = 4;
export const PAIRING_CELLS = 8;
export const PAIRING_IS_TYPED = 12;
/** The kernel's own room lies at this address. It is for so many cells: an even number, with `DOUBLES_AT_ONCE` beyond a row's. */
export const PAIRING_ROOM = 16;
export const PAIRING_ROOM_CELLS = 20;
/** The addresses between which it may list names, and that of the port's description. */
export const PAIRING_NAMES = 24;
export const PAIRING_NAMES_END = 28;
export const PAIRING_PORT = 32;
/** The address of the marks of the earlier schema, or 0. */
export const PAIRING_MARKS = 36;
/** The addresses between which the kernel has put asks, and the result after the last that it has listed. */
export const PAIRING_ASKS = 40;
export const PAIRING_ASKS_END = 44;
export const PAIRING_LISTED_END = 48;
export const PAIRING_ENTRIES = 56;
/** For each cell, the room has a double, its text, and a byte for what is to be done. */
export const ROOM_CELL_BYTES = 8 + DOUBLE_TEXT_BYTES + 1;

// An entry begins with the cell's partner: a cell of the later row, or one of these two. The rest is the kernel's own.
export const ENTRY_BYTES = 32;
export const NO_PARTNER = -1;
export const NOT_BLENDED = -2;

// Where `--interpolate` names cells of a schema, each has a byte as its mark: 0, or one of these.
export const HELD = 1;
export const ASKED = 2;

// The kernel leaves the blend of a cell that is ASKED to JavaScript. An ask has three doubles, and where the answer goes.
export const ASK_FROM = 0;
export const ASK_TO = 8;
export const ASK_SHARE = 16;
export const ASK_OUT = 24;
export const ASK_RESULT = 28;
export const ASK_BYTES = 32;

// A port's description begins with the address of a `SchemaTable`.
export const PORT_TABLE = 0;
/** Whether names like a quaternion's still earn a warning. */
export const PORT_CHECKS_NAMES = 4;
/** A row that has been handed back for JavaScript to look for those, or 0. The hashes of such names follow. */
export const PORT_UNCHECKED_ROW = 8;
export const PORT_SEEN = 16;
export const SEEN_HASHES = 256;
export const PORT_BYTES = PORT_SEEN + SEEN_HASHES * 8;

// An entry of that table has the address of the schema's paths. Until it is checked, its rows can only be the later of two.
export const DESCRIBED_PATHS = 0;
export const DESCRIBED_IS_CHECKED = 4;

// The paths of a schema's cells that may be interpolated.
export const PATHS_CELLS = 0;
export const PATHS_COUNT = 4;
export const PATHS_IS_TYPED = 8;
export const PATHS_HAVE_KEYS = 12;
/** The address of its marks, or 0. */
export const PATHS_MARKS = 16;
export const PATHS_PIECES = 20;

// A piece of a path is a text, and then the key in a cell. The last has the path's own cell, with all bits flipped.
export const PIECE_TEXT = 0;
export const PIECE_LENGTH = 4;
export const PIECE_CELL = 8;
export const PIECE_BYTES = 12;

// Extension. The first four are addresses: of the rows, of the doubles that say which are wanted or else 0, and of two
// lists that the kernel adds to, and whose lengths follow. It ends with a column for each new cell.
export const EXTEND_ROWS = 0;
export const EXTEND_TRUTHS = 4;
export const EXTEND_MADE = 8;
export const EXTEND_FILTERED = 12;
export const EXTEND_MADE_COUNT = 16;
export const EXTEND_FILTERED_COUNT = 20;
export const EXTEND_COUNT = 24;
/** The address of a `SchemaTable` of shapes. */
export const EXTEND_SCHEMAS = 28;
export const EXTEND_NEW_CELLS = 32;
export const EXTEND_COLUMNS = 40;

// A shape has the id of the extended schema, and the number of its own cells.
export const SHAPE_SCHEMA = 0;
export const SHAPE_CELLS = 4;
/** Added to that number. */
export const SHAPE_IS_TYPED = 1 << 30;

// Narrowing. Each row has a form: the id of its new schema, how many cells it keeps, and a word for each of those.
export const FORM_SCHEMA = 0;
export const FORM_COUNT = 4;
export const FORM_CELLS = 8;
