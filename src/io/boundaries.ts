// Lets a run stop reading an input at a place of its choice, and go on from there or from a later one.

/** A place in an input: one of its files, by number, and a byte in that. Past the last file is the input's end. */
export interface Boundary {
  file: number;
  offset: number;
}

export interface Stops {
  /** Where reading stops next. It may be moved on only while reading stands there. */
  next: Boundary;
  /** Where it goes on in the same file, if not from where it stopped. */
  skipsTo?: number | undefined;
}

export const NO_BOUNDARY: Boundary = { file: Infinity, offset: 0 };
