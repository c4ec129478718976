// The records of a bag, each of which is a header of `name=value` fields and some data, both after their lengths.
import { Malformed } from "../messages/cursor.js";

export const [MESSAGE, BAG_HEADER, INDEX, CHUNK, CHUNK_INFO, CONNECTION] = [2, 3, 4, 5, 6, 7];
export const LENGTH_BYTES = 4;

/** Where what follows the length at `at` ends, which may be past the bytes. */
export function sizedEnd(bytes: Buffer, at: number): number {
  return at + LENGTH_BYTES > bytes.length ? Infinity : at + LENGTH_BYTES + bytes.readUInt32LE(at);
}

export function recordEnd(bytes: Buffer, at: number): number {
  return sizedEnd(bytes, sizedEnd(bytes, at));
}

/** The fields that follow the length at `start`. */
export class Fields {
  readonly end: number;

  constructor(
    private readonly bytes: Buffer,
    private readonly start: number,
  ) {
    this.end = sizedEnd(bytes, start);
  }

  get kind(): number {
    return this.bytes[this.find("op=", 1)];
  }

  uint32(key: string, index = 0): number {
    return this.bytes.readUInt32LE(this.find(key, 4 * index + 4) + 4 * index);
  }

  uint64(key: string): number {
    return this.uint32(key) + this.uint32(key, 1) * 2 ** 32;
  }

  value(key: string): Buffer {
    const at = this.find(key, 0);
    return this.bytes.subarray(at, sizedEnd(this.bytes, at - key.length - LENGTH_BYTES));
  }

  /** Where the value is. A key is a name with its `=`. */
  private find(key: string, leastBytes: number): number {
    const { bytes } = this;
    for (let at = this.start + LENGTH_BYTES, end; (end = sizedEnd(bytes, at)) <= this.end; at = end) {
      const name = at + LENGTH_BYTES;
      let same = 0;
      while (same < key.length && bytes[name + same] === key.charCodeAt(same)) same++;
      if (same === key.length && name + same + leastBytes <= end) return name + same;
    }
    throw new Malformed(`a record lacks its field ${key.slice(0, -1)}`);
  }
}
