// How the kernel is told of a union of JSON keys. Both compilers read this file. Offsets are in bytes.

/** Each costs every row five bytes, whether its record has the key or not. */
export const MOST_MEMBERS = 2048;
/** The members that a record has or lacks by its schema. Each has a bit of a word. */
export const MOST_NAMED_MEMBERS = 32;
export const MOST_VARIANTS = 64;
export const MEMBER_BUCKETS = 4096;

/** The members that hold values are numbered before the objects. */
export const UNION_VALUE_COUNT = 0;
export const UNION_MEMBER_COUNT = 4;
export const UNION_VARIANT_COUNT = 8;
/** For each variant, the bits of its named members and the address of its schema. */
export const UNION_VARIANTS = 16;
/** For each member, a bit that says whether the record that is being read has it, and then where its value starts and ends. */
export const UNION_PRESENT = UNION_VARIANTS + MOST_VARIANTS * 8;
export const UNION_SPANS = UNION_PRESENT + MOST_MEMBERS / 8;
export const UNION_BUCKETS = UNION_SPANS + MOST_MEMBERS * 8;
export const UNION_MEMBERS = UNION_BUCKETS + MEMBER_BUCKETS * 4;

/** The address and the length of its key, with the quotes. */
export const MEMBER_KEY = 0;
export const MEMBER_KEY_LENGTH = 4;
/** The address of the member that it is in, or else of the union. */
export const MEMBER_PARENT = 8;
export const MEMBER_NUMBER = 12;
export const MEMBER_BIT = 16;
export const MEMBER_CHAIN = 20;
export const MEMBER_BYTES = 24;
