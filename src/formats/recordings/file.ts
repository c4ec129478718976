import { fstatSync, readSync } from "node:fs";
import { attempt } from "../../io/failure.js";
import { shrank } from "../../io/read-file.js";

/** A regular file that is read wherever its format likes. What it gains after it is opened is not seen. */
export class RecordedFile {
  readonly size: number;

  constructor(
    readonly label: string,
    readonly descriptor: number,
  ) {
    this.size = fstatSync(descriptor).size;
  }

  /** Fewer bytes only at its end. With `room`, they are put there. */
  read(position: number, length: number, room?: Buffer): Buffer {
    const count = Math.max(0, Math.min(length, this.size - position));
    const bytes = room?.subarray(0, count) ?? Buffer.allocUnsafe(count);
    for (let done = 0; done < count;) {
      const more = attempt(`read ${this.label}`, () =>
        readSync(this.descriptor, bytes, done, count - done, position + done),
      );
      if (more === 0) throw shrank(this.label);
      done += more;
    }
    return bytes;
  }
}
