// How the kernel is told to turn lines into JSON records. Both compilers read this file. Offsets are in bytes.

/** The next stamp, in microseconds since 1970, as a double. 0 if lines are not stamped. */
export const LINES_STAMP = 0;
export const LINES_AT = 8;
export const LINES_END = 12;
export const LINES_OUT = 16;
export const LINES_OUT_END = 20;
/** The most bytes that a record gets besides those of its line. */
export const LINES_ADDED = 24;
/** Whether the lines are meant to be JSON objects, so that any other is left as it is. */
export const LINES_ARE_OBJECTS = 28;
// A text is a word with its address, and one with its length.
/** What the pattern begins with. */
export const LINES_LEAD = 32;
/** Goes before a key of an object, if a field has that name. */
export const LINES_KEY_PREFIX = 40;
export const LINES_STAMP_KEY = 48;
export const LINES_VALUE_KEY = 56;
export const LINES_FIELD_COUNT = 64;
export const LINES_FIELDS = 68;

/** In quotes. It is empty for `{}`. */
export const FIELD_KEY = 0;
/** The pattern's text after the field, in which a space stands for any run of them. */
export const FIELD_FOLLOWER = 8;
export const FIELD_BYTES = 16;

/** Put before a line that does not fit, so that it cannot pass for a record. */
export const MISFIT_MARK = 1;
/** A byte takes at most this many in a JSON text. */
export const MOST_ESCAPE_BYTES = 6;
