import { Background } from "./background.js";
import type { Location } from "./location.js";
import { readFile } from "./read-file.js";

/** A file is known by so many of its first bytes. */
export const HEAD_BYTES = 4096;

/** Up to `length` of a regular file's inflated bytes. */
export async function sampleOf(location: Location, position: number, length: number): Promise<Buffer> {
  let bytes: Buffer = Buffer.alloc(0);
  for await (const chunk of readFile(location, position, { chunkBytes: 1 << 16, background: new Background(0) }))
    if ((bytes = Buffer.concat([bytes, chunk])).length >= length) break;
  return bytes.subarray(0, length);
}
