// The memory layout that the TypeScript and the kernel share. Both compilers read this file, so it holds plain numbers
// only. Offsets are in bytes.

// A row is one self-contained block: this header, the bounds of its cells, its cells in clean form with one byte
// between them, and the record as it was written if that is wanted. Bounds count from the row, so a row can be moved.
export const ROW_HIGH = 0;
export const ROW_LOW = 8;
/** A row with too many cells has their number in place of a time. */
export const ROW_CELL_COUNT = 0;
export const ROW_LINE = 16;
export const ROW_SCHEMA = 24;
export const ROW_SIZE = 28;
export const ROW_KEY = 32;
export const ROW_STATUS = 36;
export const ROW_BOUNDS = 40;

// A row's status is the kind of its time, or a fault. It is 0 until the time is read.
export const NUMBER = 1;
export const LOCAL_DATE = 2;
export const ZONED_DATE = 3;
export const TIME_OF_DAY = 4;
export const YEARLESS_DATE = 5;
export const NO_TIME = 6;
export const IMPOSSIBLE_DATE = 7;
export const HUGE_NUMBER = 8;
export const AMBIGUOUS_DATE = 9;
// From here on the row has no cells, only its text.
export const COMMENT = 10;
export const TOO_MANY_CELLS = 11;
export const STRAY_QUOTE = 12;
export const OPEN_QUOTE = 13;
export const BAD_ENCODING = 14;
export const MALFORMED = 15;
export const TOO_LONG = 16;
export const KIND_MASK = 0xff;

// Flags on a status. The last three appear only while the order of day and month is open.
export const PADDED = 0x100;
export const UNFINISHED = 0x200;
export const DAY_FIRST = 0x400;
export const MONTH_FIRST = 0x800;
export const EITHER_FIRST = 0x1000;
// Set once the row is in the rejects file, since one row can be a message on several ports.
export const REJECTED = 0x2000;
// A date that ends in letters such as CET, which only a stated zone can give a meaning.
export const ABBREVIATED_ZONE = 0x4000;

/** No status has all these bits. A row so marked has moved, and the word for its schema holds where to. */
export const MOVED = 0x7fffffff;

// What the kernel knows of a schema.
export const SCHEMA_ID = 0;
export const SCHEMA_CELLS = 4;
export const SCHEMA_SKELETON = 8;
export const SCHEMA_LINES = 12;
export const SCHEMA_DEPTH = 16;
export const SCHEMA_SUCCESSOR = 20;
export const SCHEMA_CHAIN = 24;
export const SCHEMA_TIME_COUNT = 28;
export const SCHEMA_TIME_CELLS = 32;

// A skeleton is a JSON record with a mark for each value, for each key that is kept in a cell, and in a union for each
// cell that is no field. UTF-8 never uses these bytes.
export const SKELETON_HIDDEN = 0xfb;
export const SKELETON_KEY = 0xfc;
export const SKELETON_END = 0xfd;
export const SKELETON_VALUE = 0xfe;
export const INVALID_BYTE = 0xff;
export const SKELETON_BUCKETS = 4096;
/** After the buckets comes the address of a table of words, or 0 while all keys belong to the skeleton. */
export const BUCKETS_WORDS = 16384;
/** And then that of a union's table, or 0. */
export const BUCKETS_UNION = 16388;
/** The table of words has a byte for each hash, and then two flags. */
export const WORD_HASHES = 32766;
/** Whether an object that may be named needs all its keys. */
export const WORDS_NEED_INNER = 32766;
export const WORDS_ARE_ASCII = 32767;
export const WORD_TABLE_BYTES = 32768;
export const MOST_DEPTH = 256;

// The settings and progress of one scanner.
export const SCAN_LINE = 0;
export const SCAN_AT = 8;
export const SCAN_END = 12;
export const SCAN_FINAL = 16;
export const SCAN_OUT = 20;
export const SCAN_OUT_STOP = 24;
export const SCAN_AFTER_RETURN = 28;
export const SCAN_KEEP_TEXT = 32;
export const SCAN_MOST_BYTES = 36;
export const SCAN_SCHEMA = 40;
export const SCAN_TIME_FORMAT = 44;
export const SCAN_DATE_ORDER = 48;
export const SCAN_DELIMITER = 52;
export const SCAN_STYLE = 56;
export const SCAN_DECIMAL = 60;
/** The address of the texts of `--null`, or 0. */
export const SCAN_NULLS = 64;
export const SCAN_MULTILINE = 68;
export const SCAN_PLACE = 72;
export const SCAN_BUCKETS = 76;
export const SCAN_SKELETON = 80;
export const SCAN_BUCKET = 84;
export const SCAN_LIST = 88;
export const SCAN_LISTED = 92;
export const SCAN_TRAITS = 96;
export const SCAN_SKELETON_END = 100;
export const SCAN_COLUMNS = 104;
export const SCAN_SIGNS = 108;
export const SCAN_ROWS = 112;
export const SCAN_SPANS_ROWS = 116;
export const SCAN_LIKE_NULL = 120;
/** Once this is set, a line that is no JSON object becomes a row, and does not stop the scan. */
export const SCAN_FAULT_SCHEMA = 124;
export const SCAN_BYTES = 128;

// Flags in a scanner's style.
export const IGNORES_QUOTES = 1;
export const HAS_ARROW = 2;
export const BLANK_IS_NULL = 4;
export const COUNTS_RECORDS = 8;
/** A record whose cells are all empty is a row too, though a line with nothing on it is not. */
export const KEEPS_EMPTY = 16;
/** The text has been rewritten by --line. */
export const HAS_MISFITS = 32;

/** Two tables by byte, in which a text has a bit if it or a lookalike can have that as its first byte, or as its second. */
export const NULL_FIRSTS = 0;
export const NULL_SECONDS = 256;
/** Each after its length in a word. The list ends at length 0. */
export const NULL_TEXTS = 512;

// What a cell shows of its column's decimal mark: 1.5, 1,234,567, 1,234 or 1,5. While the mark is not stated,
// SCAN_COLUMNS has a byte for each column, with the signs that stop the scan and the last flag. With SCAN_SIGNS, the scan
// instead leaves there the sign of each cell.
export const POINT_SIGN = 1;
export const GROUPS_SIGN = 2;
export const EITHER_SIGN = 4;
export const COMMA_SIGN = 8;
export const ANY_SIGN = 15;
export const READS_COMMAS = 16;
/** The rows that decide what a comma before three digits is. SCAN_ROWS counts up to it. */
export const DECIDING_ROWS = 1000;

// What holds for all the rows of a batch.
export const SAME_STATUS = 1;
export const SAME_SCHEMA = 2;
export const RISING = 4;
// This one holds for some: a time had digits past the ninth decimal.
export const ROUNDED = 8;

// Where a JSON scanner stands.
export const OUTSIDE_ARRAY = 0;
export const ARRAY_START = 1;
export const AFTER_ELEMENT = 2;
export const AFTER_COMMA = 3;

// Why a scan stopped.
export const NEEDS_INPUT = 0;
export const BATCH_FULL = 1;
export const NEW_SCHEMA = 2;
export const IRREGULAR = 3;
export const TOO_DEEP = 4;
export const NEW_SIGN = 5;

// A job is a program, the row it reads, and the bounds of the output time's text.
export const JOB_BYTES = 16;

// A program begins with the most bytes that it adds of its own, and the address of its literal text.
export const PROGRAM_MOST_BYTES = 0;
export const PROGRAM_LITERALS = 4;
export const PROGRAM_STEPS = 8;
// A step writes so many more bytes of that text, and then has an operation with two arguments.
export const STEP_LITERAL_LENGTH = 0;
export const STEP_OPERATION = 4;
export const STEP_FIRST = 8;
export const STEP_SECOND = 12;
export const STEP_BYTES = 16;
export const STOP = 1;
export const COPY_CELLS = 2;
export const CELL_TO_TABLE = 3;
export const CELL_TO_JSON = 4;
export const CELL_TO_NUMBER = 5;
export const CELL_TO_BOOLEAN = 6;
export const JSON_TO_TABLE = 7;
/** Copies a cell of JSON, unless it is null. */
export const COPY_VALUE = 8;
export const TIME_TO_TABLE = 9;
export const TIME_TO_JSON = 10;
export const COPY_FIRST_CELLS = 11;
// Added to a table's delimiter in a step's second argument.
export const GUARD_FORMULAS = 0x100;
export const BEGINS_LINE = 0x200;
export const DECIMAL_COMMA = 0x400;
/** As the second argument of CELL_TO_JSON: an empty cell is written as nothing, and not as null. */
export const KEEPS_BLANKS = 1;

/** The kernel reads and writes up to 64 bytes at a time, so every block it touches has this much room after it. */
export const SLACK = 128;
/** For each thread. `kernel/scratch.ts` lays it out. */
export const SCRATCH_BYTES = 12288;
