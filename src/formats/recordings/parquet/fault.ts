import { FileError, StreamopError } from "../../../core/errors.js";
import type { RecordedFile } from "../file.js";
import { damaged } from "../recording.js";

/** What is wrong with some bytes, before it is known where they are from. */
export class Fault extends Error {}

/** What is in order, but not read. */
export class Unsupported extends Error {}

export function check(holds: unknown, cause: string): asserts holds {
  if (!holds) throw new Fault(cause);
}

export function isCount(count: unknown): count is number {
  return Number.isSafeInteger(count) && (count as number) >= 0;
}

/** Makes whatever goes wrong in decoding, in a library too, an error that names the place. */
export function decoding<Result>(file: RecordedFile, place: string, decode: () => Result): Result {
  try {
    return decode();
  } catch (error) {
    if (error instanceof StreamopError) throw error;
    if (error instanceof Unsupported)
      throw new FileError(
        `${file.label}: ${place} ${error.message}, which streamop does not read`,
        "Write the file again with its maker's default settings, or leave the column out with --fields.",
      );
    throw damaged(file, error instanceof Fault ? `in ${place}, ${error.message}` : `${place} cannot be decoded`);
  }
}
