// What the kernel knows of the cells that wait to be written as Parquet. It imports this file too.

/** A cell waits as a mark, its JSON and a line feed. A null may have no JSON. Only a table's text may yet be a number, like `+1.5`. */
export const TYPED_MARK = 0x6a;
export const UNTYPED_MARK = 0x74;
export const TIME_MARK = 0x40;

/** The types of a column, which is EMPTY until it has had a value. */
export const EMPTY = 0;
export const BOOLEAN = 1;
export const INSTANT = 2;
export const LOCAL_TIME = 3;
export const INT64 = 4;
export const DOUBLE = 5;
export const STRING = 6;

/** Snappy's table of the places where four bytes were last seen. */
export const SNAPPY_TABLE_BYTES = 32768;
