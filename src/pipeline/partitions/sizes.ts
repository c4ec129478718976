// How large partitions are. Each costs the main thread the same, so large ones leave it less to do. But their output must
// be held, one that fails is worked on twice, and at the end the threads should finish together.
import { THRESHOLDS } from "../../core/thresholds.js";
import type { Boundary } from "../../io/boundaries.js";
import type { Location } from "../../io/location.js";

/** As multiples of the usual size. Other threads wait while the main one reads the first of all, and the last of a file. */
const FIRST = 1 / 8;
const LAST = 1 / 64;
const LEAST = 1 / 2;
const MOST = 4;
const OUTPUT = 1.5;
const GROWTH = 1.5;
/** A partition is stretched this far to come to a file's last. */
const STRETCH = 1.25;
/** What is left is cut into at least so many partitions for each thread. */
const SHARES_OF_THREAD = 2;

export class Sizes {
  private bytes = THRESHOLDS.partitionBytes;

  /** `files` has those of each input, and `threads` counts the main one too. */
  constructor(
    private readonly files: readonly (readonly Location[])[],
    private readonly threads: number,
  ) {}

  /** The bytes of input for the partition that begins here. */
  at(from: readonly Boundary[]): number {
    const usual = THRESHOLDS.partitionBytes;
    if (from.every(({ file, offset }) => file + offset === 0)) return usual * FIRST;
    const isInLastFiles = from.every(({ file }, input) => file >= this.files[input].length - 1);
    const left = this.between(from);
    const share = left / (this.threads * SHARES_OF_THREAD);
    const bytes = Math.min(this.bytes, Math.max(share, usual * (isInLastFiles ? LEAST : 1)));
    // Too little is not worth a boundary.
    return left <= bytes * STRETCH && left >= (usual * LEAST) / 2 ? left - usual * LAST : bytes;
  }

  /** How many bytes lie before the next boundaries, or without those, before the ends of these files. */
  between(from: readonly Boundary[], to?: readonly Boundary[]): number {
    return from.reduce((sum, { file, offset }, input) => {
      const end = to?.[input].file === file ? to[input].offset : (this.files[input].at(file)?.size ?? 0);
      return sum + Math.max(end - offset, 0);
    }, 0);
  }

  /** They grow until their output is as large as `OUTPUT` allows. */
  noteTaken(bytes: number, outputBytes: number): void {
    const usual = THRESHOLDS.partitionBytes;
    this.bytes = Math.max(
      usual,
      Math.min(this.bytes * GROWTH, usual * MOST, (usual * OUTPUT * bytes) / (outputBytes + 1)),
    );
  }

  noteMiss(): void {
    this.bytes = THRESHOLDS.partitionBytes;
  }
}
