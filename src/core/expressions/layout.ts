// The layout of a vector, which the TypeScript and the kernel share. Both compilers read this file, so it holds plain
// numbers only. Offsets are in bytes.

/** Every vector has room for this many entries: first a double for each, and then a tag for each. */
export const VECTOR_ROWS = 2048;
export const VECTOR_TAGS = 16384;
export const VECTOR_BYTES = 18432;

// A tag below the first of these is a short decimal's number of places.
export const TAG_COMPUTED = 16;
export const TAG_BOOLEAN = 17;
export const TAG_OTHER = 18;
export const TAG_MISSING = 19;
