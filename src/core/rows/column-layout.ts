// A column of values as the kernel takes it, to spell the rows of a table. The kernel imports this file too.

/** In bytes: how its values are kept, where they are, and where its next row's pick is: a value's number, or NO_VALUE. */
export const COLUMN_KIND = 0;
export const COLUMN_VALUES = 4;
export const COLUMN_PICKS = 8;
/** Of timestamps: how many make a second. */
export const COLUMN_RATE = 12;
export const COLUMN_BYTES = 16;

export const NO_VALUE = -1;

/** A column that is left empty, and has no picks. */
export const AS_NOTHING = 0;
/** Cells that have been spelt: a list of where each begins and the last ends, counted from the start of that list. */
export const AS_SPELT = 1;
export const AS_INT32 = 2;
export const AS_INT64 = 3;
export const AS_DOUBLE = 4;
/** 64-bit counts from 1970, within the years 0 to 9999. An instant is written with a Z. */
export const AS_LOCAL_TIME = 5;
export const AS_INSTANT = 6;

/** No cell takes more unless it is AS_SPELT, with what may be written past it. */
export const MOST_VALUE_BYTES = 64;
