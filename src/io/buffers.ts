// Buffers are used again, because a fresh one costs page faults and waits for the garbage collector to be freed.

const MOST_SPARE = 16;
const pooled = new WeakSet<ArrayBufferLike>();
const spare = new Map<number, ArrayBufferLike[]>();

export function borrow(size: number): Buffer {
  const reused = spare.get(size)?.pop();
  const buffer = reused ? Buffer.from(reused) : Buffer.allocUnsafeSlow(size);
  pooled.add(buffer.buffer);
  return buffer;
}

/** Takes back a borrowed buffer, or any part of one. Other buffers are left alone. */
export function giveBack({ buffer }: Buffer): void {
  if (!pooled.delete(buffer)) return;
  const list = spare.get(buffer.byteLength) ?? [];
  if (list.length < MOST_SPARE) list.push(buffer);
  spare.set(buffer.byteLength, list);
}

/** The filled part of a borrowed buffer. A small part is copied, so that it does not pin the whole while it waits. */
export function filledPart(buffer: Buffer, length: number): Buffer {
  if (length * 2 >= buffer.length) return buffer.subarray(0, length);
  const copy = Buffer.from(buffer.subarray(0, length));
  giveBack(buffer);
  return copy;
}
