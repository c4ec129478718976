// Inflates LZ4, as bare blocks and as frames, into room whose size the caller knows. Whatever is wrong is a plain Error.

const FRAME_MAGIC = 0x184d2204;
const SKIPPABLE_MAGIC = 0x184d2a5;
const [HAS_DICTIONARY, HAS_CHECKSUM, HAS_SIZE, HAS_BLOCK_CHECKSUMS] = [1, 4, 8, 16];
const IS_STORED = 0x80000000;
const SHORTEST_MATCH = 4;
/** Below this, a call to copy costs more than a loop. */
const LONG_COPY = 32;

/** Gives where the bytes that it put at `to` end. Matches may reach back into what is before that. */
export function inflateLz4Block(block: Uint8Array, room: Uint8Array, to = 0): number {
  for (let at = 0; at < block.length;) {
    const token = block[at++];
    let literals = token >> 4;
    if (literals === 15)
      do literals += block[at];
      while (block[at++] === 255);
    if (!(at + literals <= block.length && to + literals <= room.length)) throw overrun();
    if (literals >= LONG_COPY) room.set(block.subarray(at, at + literals), to);
    else for (let index = 0; index < literals; index++) room[to + index] = block[at + index];
    at += literals;
    to += literals;
    if (at === block.length) break;

    const distance = block[at++] | (block[at++] << 8);
    let length = (token & 15) + SHORTEST_MATCH;
    if ((token & 15) === 15)
      do length += block[at];
      while (block[at++] === 255);
    if (!(at <= block.length && distance > 0 && distance <= to && to + length <= room.length)) throw overrun();
    if (length >= LONG_COPY && distance >= length) room.copyWithin(to, to - distance, to - distance + length);
    else for (let index = to; index < to + length; index++) room[index] = room[index - distance];
    to += length;
  }
  return to;
}

/** At most `mostBytes`, with every checksum verified. */
export function inflateLz4Frames(frames: Buffer, mostBytes: number): Buffer {
  const room = Buffer.allocUnsafe(mostBytes);
  let [at, to] = [0, 0];
  const take = (length: number) => {
    if (at + length > frames.length) throw new Error("the lz4 data ends too soon");
    return frames.subarray(at, (at += length));
  };
  const word = () => take(4).readUInt32LE();

  while (at < frames.length) {
    const magic = word();
    if (magic >>> 4 === SKIPPABLE_MAGIC) {
      take(word());
      continue;
    }
    const flags = frames[at];
    if (magic !== FRAME_MAGIC || flags >> 6 !== 1 || flags & HAS_DICTIONARY) throw new Error("it is no lz4 frame");
    verify((xxHash32(take(flags & HAS_SIZE ? 10 : 2)) >>> 8) & 0xff, take(1)[0]);
    const start = to;
    for (let size = word(); size !== 0; size = word()) {
      const block = take(size & ~IS_STORED);
      if (flags & HAS_BLOCK_CHECKSUMS) verify(xxHash32(block), word());
      if (size < IS_STORED) to = inflateLz4Block(block, room, to);
      else if (to + block.length > room.length) throw overrun();
      else to += block.copy(room, to);
    }
    if (flags & HAS_CHECKSUM) verify(xxHash32(room.subarray(start, to)), word());
  }
  return room.subarray(0, to);
}

function overrun(): Error {
  return new Error("the lz4 data reaches out of its bounds");
}

function verify(found: number, stated: number): void {
  if (found !== stated) throw new Error("the lz4 data fails its checksum");
}

const [PRIME_1, PRIME_2, PRIME_3, PRIME_4, PRIME_5] = Int32Array.of(
  2654435761,
  2246822519,
  3266489917,
  668265263,
  374761393,
);

function rotate(word: number, bits: number): number {
  return (word << bits) | (word >>> (32 - bits));
}

export function xxHash32(bytes: Uint8Array): number {
  const { length } = bytes;
  const view = new DataView(bytes.buffer, bytes.byteOffset, length);
  const lanes = Int32Array.of(PRIME_1 + PRIME_2, PRIME_2, 0, -PRIME_1);
  let at = 0;
  for (const end = length - (length % 16); at < end; at += 4) {
    const lane = (at >> 2) & 3;
    lanes[lane] = Math.imul(rotate(lanes[lane] + Math.imul(view.getInt32(at, true), PRIME_2), 13), PRIME_1);
  }
  const merged = rotate(lanes[0], 1) + rotate(lanes[1], 7) + rotate(lanes[2], 12) + rotate(lanes[3], 18);
  let hash = (length < 16 ? PRIME_5 : merged) + length;
  for (; at + 4 <= length; at += 4)
    hash = Math.imul(rotate(hash + Math.imul(view.getInt32(at, true), PRIME_3), 17), PRIME_4);
  for (; at < length; at++) hash = Math.imul(rotate(hash + Math.imul(bytes[at], PRIME_5), 11), PRIME_1);
  hash = Math.imul(hash ^ (hash >>> 15), PRIME_2);
  hash = Math.imul(hash ^ (hash >>> 13), PRIME_3);
  return (hash ^ (hash >>> 16)) >>> 0;
}
