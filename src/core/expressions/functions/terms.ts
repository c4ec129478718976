// What the moving functions share. A term is a value that one of them has in its stretch of time.
import type { SavedScalar } from "../scalar.js";

/** The expiry is the first time at which a term is too old. */
export type SavedTerms = [value: SavedScalar, expiry: string][];

/** For `--max-buffer`. Most take a quarter of it, but one that is an object takes all, and so does any while it is saved. */
export const BYTES_PER_TERM = 160;
