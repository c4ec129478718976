// How the kernel is told to stamp the lines of a table. Both compilers read this file. Offsets are in bytes.

/** The next stamp, in microseconds since 1970, as a double. */
export const STAMPING_NEXT = 0;
export const STAMPING_AT = 8;
export const STAMPING_END = 12;
/** The header's line, which may come again. */
export const STAMPING_HEADER = 16;
export const STAMPING_HEADER_LENGTH = 20;
export const STAMPING_DELIMITER = 24;
export const STAMPING_HAS_QUOTES = 28;
export const STAMPING_BYTES = 32;
/** What a line gains: a date with microseconds and a Z, and the delimiter. */
export const STAMP_GROWTH = 28;
