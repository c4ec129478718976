// The layout of the task in which the kernel takes arrays of JSON apart. Both compilers read this file, so it holds plain
// numbers only. Offsets are in bytes.

// A node stands for a place in such arrays. It has two chains of children: for elements in their order, and for members.
export const NODE_ID = 0;
export const NODE_ELEMENTS = 4;
export const NODE_MEMBERS = 8;
export const NODE_NEXT = 12;
export const NODE_IS_WANTED = 16;
/** A longer array is taken as a text. */
export const NODE_MOST_ELEMENTS = 20;
/** The kernel's own. */
export const NODE_LAST_OBJECT = 24;
/** The key of a member is in quotes. */
export const NODE_KEY_LENGTH = 28;
export const NODE_KEY = 32;

// The list of parts begins with their count. Each has its value in a vector, unless it was taken apart in turn: then the id
// of its node has all bits flipped.
export const PARTS_FIRST = 8;
export const PART_NODE = 0;
export const PART_PLACE = 4;
export const PART_BYTES = 8;
