// The layout of a vector, which the TypeScript and the kernel share. Both compilers read this file, so it holds plain
// numbers only. Offsets are in bytes.

/** Every vector has room for this many entries: first a double for each, and then a tag for each. */
export const VECTOR_ROWS = 8192;
export const VECTOR_TAGS = 65536;
/** A long decimal also has its digits, as a 64-bit number without the sign, and a byte for how many are places. */
export const VECTOR_UNITS = 73728;
export const VECTOR_PLACES = 139264;
/** An entry that is not settled also has two words for its spelling: the address of its cell, and the length. */
export const VECTOR_SPELLINGS = 147456;
/** The doubles through which an aggregate's state goes to the kernel and comes back. */
export const VECTOR_STATE = 212992;
export const VECTOR_BYTES = 262144;
export const MOST_LONG_PLACES = 44;
/** Added to the places of a long decimal that is a text: a string of JSON, or a code. */
export const IS_TEXT = 0x80;

// A date's double is its whole seconds since 1970. In place of digits it has a word for its nanoseconds and one for its
// offset from UTC, and in place of places these flags.
export const IS_ZONED = 1;
export const MAY_SPELL_NUMBER = 2;
export const LACKS_DATE = 4;
export const LACKS_YEAR = 8;
export const UNKNOWN_OFFSET = 0x7fffffff;

/** Added to the length of a cell that is JSON. */
export const IS_TYPED_CELL = 0x40000000;
// In place of a length: only the entry's reader knows its text, or it was calculated and has no cell.
export const NO_SPELLING = 0;
export const CALCULATED = -1;
/** The same for an entry that has a value, where others of those have been given a spelling, which may be empty. */
export const UNSPELT = -2;

// A tag below the first of these is a short decimal's number of places.
export const TAG_COMPUTED = 16;
export const TAG_BOOLEAN = 17;
export const TAG_OTHER = 18;
export const TAG_MISSING = 19;
export const TAG_LONG = 20;
export const TAG_TEXT = 21;
export const TAG_DATE = 22;
export const TAG_UNREAD = 23;

// In the `SchemaTable` of `readMixed`, what the rows have of the field. The second word is its cell.
export const NO_FIELD = 1;
export const PLAIN_FIELD = 2;
export const TYPED_FIELD = 3;

// What `readColumn` adds to the place at which it stopped.
export const STOP_MASK = 0xffff;
export const HAS_LAZY = 0x10000;
export const HAS_UNREAD = 0x20000;
export const HAS_CODES = 0x40000;

/**
 * Ends a path into an array, which is a word for each step: an element's place, or the complement of the length of a key
 * whose bytes follow.
 */
export const END_OF_PATH = -0x80000000;

// The operations of `calculate`. The last three are for booleans.
export const ADD = 0;
export const SUBTRACT = 1;
export const MULTIPLY = 2;
export const DIVIDE = 3;
export const NEGATE = 4;
export const ABSOLUTE = 5;
export const ROOT = 6;
export const FLOOR = 7;
export const CEILING = 8;
export const AND = 9;
export const OR = 10;
export const NOT = 11;

// The ways in which `findTexts` seeks a part.
export const IS_SAME_TEXT = 0;
export const STARTS_WITH = 1;
export const ENDS_WITH = 2;
export const CONTAINS = 3;
/** These two go by bytes. */
export const IS_BELOW = 4;
export const IS_ABOVE = 5;
/** In place of the start of a text that is not among those joined. */
export const NO_TEXT = -1;

// A comparison is the outcomes for which it holds.
export const LESS = 1;
export const EQUAL = 2;
export const GREATER = 4;
export const UNORDERED = 8;

// Places among the doubles of the state.
export const STATE_COUNT = 0;
export const STATE_TOTAL = 1;
export const STATE_LEAST_PLACES = 1;
export const STATE_PLACES = 2;
export const STATE_MEAN = 1;
export const STATE_SQUARES = 2;
export const STATE_LENGTH = 1;
export const STATE_LIST = 3;

// What `findExtreme` gives in place of an entry.
export const NO_ENTRY = -1;
export const UNDECIDED = -2;

/** Doubles above this could overflow as they are added. */
export const LARGEST_PARTIAL = 1e290;

/** Up to this many units, a decimal's double times a power of ten rounds to just the right number of them. */
export const MOST_SCALED = 1e15;

/** A double: how many values a state in the kernel has taken, or HANDED_OVER once an object has taken over. */
export const KEPT_COUNT = 0;
export const HANDED_OVER = -1;
// That of a sum has its decimals in 128 bits, and its computed terms as a list of doubles.
export const KEPT_PLACES = 8;
export const KEPT_LENGTH = 12;
export const KEPT_LOW = 16;
export const KEPT_HIGH = 24;
export const KEPT_PARTIALS = 32;

// The task of a moving sum: its length of time as two doubles, the addresses of the ends of its queue of terms and of the
// ends of their pages, and that of a state for each key.
export const MOVING_SPAN = 0;
export const MOVING_HEAD = 16;
export const MOVING_TAIL = 20;
export const MOVING_HEAD_LIMIT = 24;
export const MOVING_TAIL_LIMIT = 28;
export const MOVING_STATES = 32;
export const MOVING_IS_MEAN = 36;
export const MOVING_BYTES = 40;
export const MOVING_STATE_BYTES = 96;
export const MOST_MOVING_PARTIALS = 8;

// A term has the first time at which it is too old. By its tag, its value is a double, the digits of a LONG decimal, or an OTHER
// that is kept elsewhere. The last three are a byte each.
export const TERM_EXPIRY = 0;
export const TERM_VALUE = 16;
export const TERM_KEY = 24;
export const TERM_TAG = 28;
export const TERM_PLACES = 29;
export const TERM_IS_NEGATIVE = 30;
export const TERM_BYTES = 32;
