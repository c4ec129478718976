// A column of values as the kernel takes it, to spell the rows of a table. The kernel imports this file too.

/** In bytes: how its values are kept, and where they are. */
export const COLUMN_KIND = 0;
export const COLUMN_VALUES = 4;
/** Of each value. Texts have the address of their bounds instead: a start and an end for each, counted from the values. */
export const COLUMN_WIDTH = 8;
export const COLUMN_BOUNDS = 8;
/** Of times, how many make a second, and of decimals, their places. */
export const COLUMN_SCALE = 12;
/** The address of each entry's pick: a value's number, or NO_VALUE. If it is 0, the entries have the values in turn. */
export const COLUMN_PICKS = 16;
/** The number of the next entry. */
export const COLUMN_NEXT = 20;
export const COLUMN_BYTES = 24;

export const NO_VALUE = -1;

/** A column that is left empty. */
export const AS_NOTHING = 0;
export const AS_DOUBLE = 1;
export const AS_FLOAT = 2;
export const AS_BOOLEAN = 3;
export const AS_SIGNED = 4;
export const AS_UNSIGNED = 5;
/** A whole number with a scale of up to `MOST_PLACES`. A long one has up to 16 bytes, with the highest first. */
export const AS_DECIMAL = 6;
export const AS_LONG_DECIMAL = 7;
export const MOST_PLACES = 38;
/** These count from 1970, within the years 0 to 9999. An instant is written with a Z. */
export const AS_LOCAL_TIME = 8;
export const AS_INSTANT = 9;
export const AS_DAY = 10;
/** The nanoseconds within a day, and then its Julian number. */
export const AS_JULIAN_TIME = 11;
export const JULIAN_DAY_OF_1970 = 2440588;
/** It must be less than a day. */
export const AS_TIME_OF_DAY = 12;
export const AS_UUID = 13;
/** These two have bounds. The first needs neither quotes nor escapes. */
export const AS_SPELT = 14;
export const AS_TEXT = 15;

/** No value without bounds takes more, with what may be written past it. */
export const MOST_VALUE_BYTES = 64;

// A piece of text follows the list of columns. It has the address of its end, and then lines of CSV.
export const PIECE_END = 0;
export const PIECE_LINES = 4;

// The leaves of a nested column are spelt as JSON, entry by entry. Each text follows its length, which is NO_VALUE if there
// is none, and two bytes: its definition level and its repetition level.
export const ENTRY_LEVELS = 4;
export const ENTRY_TEXT = 6;

// A leaf has the addresses between which its entries wait, whether more will come, and a word for the kernel's own use.
export const LEAF_NEXT = 0;
export const LEAF_END = 4;
export const LEAF_HAS_MORE = 8;
export const LEAF_OF_ROW = 12;
export const LEAF_BYTES = 16;

// The program that puts a row together. Each step writes a literal, and then acts. Its leaves and its target are addresses.
export const STEP_ACTION = 0;
export const STEP_LITERAL = 4;
export const STEP_LITERAL_LENGTH = 8;
export const STEP_LEAF = 12;
export const STEP_END_LEAF = 16;
export const STEP_LEVEL = 20;
export const STEP_TARGET = 24;
export const STEP_BYTES = 28;

export const END_ROW = 0;
/** Writes the leaf's next entry, which must have a value. */
export const TAKE_VALUE = 1;
/** Below this definition level, they skip an entry of each leaf and go to the target. The first then writes null. */
export const NULL_IF_ABSENT = 2;
export const SKIP_IF_ABSENT = 3;
/** At this repetition level, it writes a comma and goes to the target. Its leaves must agree on that. */
export const REPEAT = 4;
/**
 * Makes a string of what lies between these two, unless it is one. The first has the second as its target, and notes
 * in the second's where the key begins.
 */
export const BEGIN_KEY = 5;
export const END_KEY = 6;
export const GO_ON = 7;

// Why the kernel has stopped putting rows together, unless it gives the address of a leaf that needs more entries.
export const STOPPED_AT_END = 0;
export const STOPPED_FULL = 1;
export const STOPPED_AT_MISFIT = 2;
