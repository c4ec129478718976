// How the operators' fast paths describe a batch to the kernel. Both compilers read this file, so it holds plain numbers
// only. Offsets are in bytes, and a list is the address of its 32-bit entries.

/** The bit of a queue's entry that says that its message has been used. */
export const USED = 0x40000000;

// One port in a sweep. Its entries are the held message and then the queued ones.
export const SWEEP_REACH_HIGH = 0;
export const SWEEP_REACH_LOW = 8;
export const SWEEP_RULE = 16;
export const SWEEP_ENTRIES = 20;
export const SWEEP_QUEUED = 24;
/** For each lead message, four times the number of queued messages up to its time, plus the rule's choice. */
export const SWEEP_FINDINGS = 28;
export const SWEEP_USED = 32;
export const SWEEP_BYTES = 40;

// The flags of a rule.
export const LOOKS_BACK = 1;
export const LOOKS_AHEAD = 2;
export const NEEDS_BOTH = 4;

// One port in a merge.
export const MERGE_AT = 0;
export const MERGE_END = 4;
export const MERGE_PORT = 8;
export const MERGE_BYTES = 16;

// One control of a demux: the schema that it last had, and its cell there. In the data's place is the first
// control again, if all are adjacent cells of one schema, and at least as many as fill a vector.
export const CONTROL_SCHEMA = 0;
export const CONTROL_CELL = 4;
export const CONTROL_BYTES = 8;
export const CONTROLS_IN_VECTOR = 8;

// One output of the writer: its count, where the end of its stream's jobs is noted, and the parts of recent schemas.
export const OUTPUT_COUNT = 0;
export const OUTPUT_TOP = 4;
export const OUTPUT_PARTS = 8;
/** A schema has the slot of its id's last bits. A slot is the id plus one, and then the part. */
export const OUTPUT_SLOTS = 64;
export const OUTPUT_BYTES = 520;

// What is known of a tagged input. A schema has the slot of its id's last bits, with that id and the cell of its tag. A tag
// has the slot of a hash, with its text, the schema that it came in, its port, and the cell of its control or else -1.
export const TAGS_SLOTS = 256;
export const TAG_SCHEMA = 16;
export const TAG_PORT = 20;
export const TAG_CONTROL = 24;
export const TAG_BYTES = 32;
export const TAGS_SCHEMAS = 8192;
export const TAGS_BYTES = 10240;

// The table of the keys of `--by`. A bucket has two words: where an entry lies among the entries, or 0, and its hash.
export const KEYS_BUCKETS = 0;
export const KEYS_MASK = 4;
export const KEYS_ENTRIES = 8;
/** Where among those the next goes. The one that is being sought is laid out there. */
export const KEYS_TOP = 12;
/** The last address at which the kernel may add one, and how many more the buckets may take. */
export const KEYS_LAST_TOP = 16;
export const KEYS_ROOM = 20;
/** A list, by a key's number, of where its text lies among the entries. */
export const KEYS_PLACES = 24;
export const KEYS_COUNT = 28;
export const KEYS_CHARACTERS = 32;
/** Of the rows in hand. */
export const KEYS_IS_TYPED = 36;
export const KEYS_CELL_COUNT = 40;
export const KEYS_CELLS = 44;

// An entry is a key's number, a word with its size above its form, and its bytes, filled up with zeros to a multiple of eight.
export const KEY_SIZE = 4;
export const KEY_BYTES = 8;
export const KEY_FORM_BITS = 2;
/** Each key has an entry for its text, in one of these two forms. */
export const KEY_IN_ASCII = 0;
export const KEY_IN_UTF16 = 1;
/** It has more for its spellings, of which typed ones have the form after this. One bare cell of a table is laid out as a text. */
export const KEY_SPELT = 2;
export const NEW_KEY_ENTRIES = 2;
/** The kernel lays out none with many more. */
export const MOST_KEY_BYTES = 512;
