// The layout of a list of whole windows, of the task that makes their records, and of slots. Both compilers read this file,
// so it holds plain numbers only. Offsets are in bytes.

// In a `WindowList`, a span is two places in the batch, and the times are a start and an end of two doubles each.
export const SPAN_BYTES = 8;
export const TIMES_BYTES = 32;
export const TIMES_END = 16;

// The offset from UTC is a double, and the text that follows a date has up to 8 bytes.
export const WHOLE_OFFSET = 0;
export const WHOLE_SUFFIX = 8;
export const WHOLE_SUFFIX_LENGTH = 16;
// The addresses of the rows, of the spans and the times of a `WindowList`, and of the texts that have been spelt already.
export const WHOLE_ROWS = 20;
export const WHOLE_SPANS = 24;
export const WHOLE_TIMES = 28;
export const WHOLE_TEXTS = 32;
export const WHOLE_PLACES = 36;
export const WHOLE_IS_DATE = 40;
export const WHOLE_IS_TYPED = 44;
export const WHOLE_HAS_END = 48;
// The cell to copy from a window's first row, and from the row after its last. If negative, that time is spelt anew.
export const WHOLE_START_CELL = 52;
export const WHOLE_END_CELL = 56;
export const WHOLE_SCHEMA = 60;
// The cells of the key come after the times. The list has for each window where those lie, counted from the base.
export const WHOLE_KEY_CELLS = 64;
export const WHOLE_KEY_LIST = 68;
export const WHOLE_KEY_BASE = 72;
// The number of cells after those, and the address of a column for each.
export const WHOLE_CELLS = 76;
export const WHOLE_COLUMNS = 80;
export const WHOLE_BYTES = 84;

/** A longer time is not copied. */
export const MOST_TIME_BYTES = 56;

// The aggregates that the kernel knows. From OF_MIN to OF_LAST, they pick one of their values.
export const OF_ROWS = 0;
export const OF_COUNT = 1;
export const OF_MIN = 2;
export const OF_MAX = 3;
export const OF_FIRST = 4;
export const OF_LAST = 5;
export const OF_SUM = 6;
export const OF_MEAN = 7;
export const OF_STD = 8;
export const OF_RMS = 9;
export const OF_DURATION = 10;

// A slot is an open window of one key. It begins as a row does, with the time of its last row and the line of its first.
export const SLOT_ROWS = 24;
export const SLOT_SERIES = 32;
/** Then comes a state for each aggregate that takes values. */
export const SLOT_STATES = 40;
export const STATE_BYTES = 72;

// A state begins with its count, and that of a sum goes on, as `core/expressions/layout.ts` describes.
export const MOST_KEPT_PARTIALS = 5;
// That of a deviation.
export const KEPT_MEAN = 8;
export const KEPT_SQUARES = 16;
// That of a pick has an entry of a vector, with a copy of its spelling.
export const KEPT_TAG = 8;
export const KEPT_SPELLING_LENGTH = 12;
export const KEPT_NUMBER = 16;
export const KEPT_DIGITS = 24;
export const KEPT_DIGIT_PLACES = 32;
export const KEPT_SPELLING = 40;
/** What NUMBER_BYTES leaves for the cell of a record. */
export const MOST_PICKED_BYTES = 25;

// A key's latest value, for a call that carries: its time as two doubles, its own double, and a decimal's digits.
export const LATEST_TIME = 0;
export const LATEST_NUMBER = 16;
export const LATEST_UNITS = 24;
/** A word: the slot of the key's open window, if no earlier one waits for its result. Otherwise 0. */
export const LATEST_SLOT = 32;
/** A word: one more than the place in the batch of a LONG entry that has yet to be lent. Otherwise 0. */
export const LATEST_INDEX = 36;
// These are a byte each. The tag is one more than the entry's, or 0 where there is none.
export const LATEST_TAG = 40;
export const LATEST_PLACES = 41;
export const LATEST_TAKES = 42;
export const LATEST_BYTES = 48;
// Which of that window's values the kernel can take. At its very start, each is the one that a change begins from.
export const TAKES_NO_VALUES = 0;
export const TAKES_LATER_VALUES = 1;
export const TAKES_ALL_VALUES = 2;
