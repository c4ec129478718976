// Sorts held rows and writes them to their file. Both threads run this file.
import { writeSync } from "node:fs";
import type { Kernel, SharedKernel } from "../rows/kernel.js";
import { SPILL_DESCRIPTOR, SPILL_PIECE, SPILL_POSITION } from "../rows/sort-layout.js";

/** It changes no row and does not move the file's position, so after a failure it can be tried again. */
export function spillHeld(kernel: Kernel, { buffer }: SharedKernel["space"], held: number, spill: number): void {
  const place = new DataView(buffer, spill);
  const descriptor = place.getInt32(SPILL_DESCRIPTOR, true);
  let position = place.getFloat64(SPILL_POSITION, true);
  kernel.sortHeld(held);
  for (let length; (length = kernel.gatherHeld(held, spill)) > 0; position += length) {
    const piece = new Uint8Array(buffer, place.getUint32(SPILL_PIECE, true), length);
    for (let done = 0; done < length;) done += writeSync(descriptor, piece, done, length - done, position + done);
  }
}
