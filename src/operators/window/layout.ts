// The layout of the task in which the kernel makes the records of whole windows. Both compilers read this file, so it
// holds plain numbers only. Offsets are in bytes.

// A time or a length of time is two doubles. The offset from UTC is one, and the text that follows a date has up to 8 bytes.
export const WHOLE_STEP = 0;
export const WHOLE_OFFSET = 16;
export const WHOLE_SUFFIX = 24;
export const WHOLE_SUFFIX_LENGTH = 32;
// The addresses of the batch's rows, of each window's first place among those and the place after the last window, and
// of each window's start.
export const WHOLE_ROWS = 36;
export const WHOLE_BOUNDS = 40;
export const WHOLE_STARTS = 44;
export const WHOLE_PLACES = 48;
export const WHOLE_IS_DATE = 52;
export const WHOLE_IS_TYPED = 56;
export const WHOLE_SCHEMA = 60;
/** The number of cells after the time. The address of a vector for each follows. */
export const WHOLE_CELLS = 64;
export const WHOLE_VECTORS = 68;

// The aggregates that the kernel knows.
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
