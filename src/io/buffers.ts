// Buffers are used again, because a fresh one costs page faults and waits for the garbage collector to be freed.
import { copyBytes } from "../core/bytes.js";

const MOST_SPARE = 24;
const LEAST_BORROWED = 1 << 12;
const pooled = new WeakSet<ArrayBufferLike>();
const spare = new Map<number, ArrayBufferLike[]>();
const loans = new WeakMap<ArrayBufferLike, { holders: number; onReturn: () => void }>();

export function borrow(size: number): Buffer {
  const reused = spare.get(size)?.pop();
  const buffer = reused ? Buffer.from(reused) : Buffer.allocUnsafeSlow(size);
  pooled.add(buffer.buffer);
  return buffer;
}

/** For a borrowed buffer that has been to another thread, and so has a new identity. */
export function adopt(memory: ArrayBuffer): Buffer {
  pooled.add(memory);
  return Buffer.from(memory);
}

/** Lets parts of this memory be kept in place of copies. It returns once it and each of those has been given back. */
export function lend(memory: ArrayBufferLike, onReturn: () => void): Buffer {
  loans.set(memory, { holders: 1, onReturn });
  return Buffer.from(memory);
}

export function isLent({ buffer }: Uint8Array): boolean {
  return loans.has(buffer);
}

/** If the bytes are lent, they stay as they are until they are given back. */
export function keep({ buffer }: Uint8Array): void {
  const loan = loans.get(buffer);
  if (loan) loan.holders++;
}

/** Takes back a buffer that was borrowed or lent, or any part of one. Other buffers are left alone. */
export function giveBack({ buffer }: Buffer): void {
  const loan = loans.get(buffer);
  if (loan && --loan.holders === 0) {
    loans.delete(buffer);
    loan.onReturn();
  }
  if (!pooled.delete(buffer)) return;
  const list = spare.get(buffer.byteLength) ?? [];
  if (list.length < MOST_SPARE) list.push(buffer);
  spare.set(buffer.byteLength, list);
}

/** The filled part of a borrowed buffer. A small part is copied, so that it does not pin the whole while it waits. */
export function filledPart(buffer: Buffer, length: number): Buffer {
  return length * 2 >= buffer.length ? buffer.subarray(0, length) : joined([buffer.subarray(0, length)]);
}

/** Takes the chunks back, and gives their bytes in one buffer that is at most twice as large as they need. */
export function joined(chunks: readonly Buffer[]): Buffer {
  const length = chunks.reduce((sum, chunk) => sum + chunk.length, 0);
  const whole = roomFor(length);
  let filled = 0;
  for (const chunk of chunks) {
    filled += chunk.copy(whole, filled);
    giveBack(chunk);
  }
  return whole.subarray(0, length);
}

export function copyOf(bytes: Uint8Array): Buffer {
  const copy = roomFor(bytes.length);
  copyBytes(bytes, copy, 0);
  return copy.subarray(0, bytes.length);
}

export function roomFor(length: number): Buffer {
  return length < LEAST_BORROWED ? Buffer.allocUnsafe(length) : borrow(2 ** Math.ceil(Math.log2(length)));
}
