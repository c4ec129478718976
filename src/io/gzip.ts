// Inflates every member of a gzip file. Zeros may come between and after them, as on a tape or after a power cut.
import { FileError } from "../core/errors.js";
import { lazy } from "../core/lazy.js";
import { giveBack } from "./buffers.js";
import { codeOf } from "./failure.js";
import { nextTurn } from "./notifier.js";

export const GZIP = "\x1f\x8b";

export async function* inflate(start: Buffer, rest: AsyncIterator<Buffer>, label: string): AsyncGenerator<Buffer> {
  try {
    for (let next: Buffer | undefined = start; next;) {
      next = await skipZeros(yield* inflateToZero(next, rest), rest);
      if (next && !GZIP.startsWith(next.toString("latin1", 0, 2))) throw followedByOtherBytes(label);
    }
  } catch (error) {
    if (!codeOf(error)?.startsWith("Z_")) throw error;
    const { message } = error as Error;
    if (message === "incorrect header check") throw followedByOtherBytes(label);
    const cause = codeOf(error) === "Z_BUF_ERROR" ? "is cut short" : `is damaged (${message})`;
    throw new FileError(
      `${label}: the gzip data ${cause}`,
      "To use what can be saved of it, unpack it to a file, check its rows, above all the last, and give that instead: gzip -dc FILE > UNPACKED",
    );
  }
}

function followedByOtherBytes(label: string): FileError {
  return new FileError(
    `${label}: the gzip data is followed by bytes that are not gzip`,
    "To use the part before them, unpack it to a file, and give that instead: gzip -dc FILE > UNPACKED",
  );
}

/** Node goes from member to member, but stops in silence at a zero after one. Returns the chunk's rest from there. */
async function* inflateToZero(start: Buffer, rest: AsyncIterator<Buffer>): AsyncGenerator<Buffer, Buffer | undefined> {
  const gunzip = lazy("node:zlib").createGunzip({ chunkSize: 1 << 18 });
  let last = start;
  let fed = 0;
  const feed = async () => {
    for (let chunk: Buffer | undefined = start; chunk; chunk = await nextOf(rest)) {
      fed += (last = chunk).length;
      await new Promise((resolve) => gunzip.write(chunk, resolve));
      if (gunzip.destroyed || gunzip.bytesWritten < fed) return;
      giveBack(chunk);
    }
    gunzip.end();
  };
  feed().catch((error: unknown) => gunzip.destroy(error as Error));
  yield* gunzip as AsyncIterable<Buffer>;
  return gunzip.bytesWritten < fed ? last.subarray(gunzip.bytesWritten - fed) : undefined;
}

/** From the first byte that is not zero, if there is one. */
async function skipZeros(chunk: Buffer | undefined, rest: AsyncIterator<Buffer>): Promise<Buffer | undefined> {
  for (; chunk; chunk = await nextOf(rest)) {
    const first = chunk.findIndex((byte) => byte !== 0);
    if (first >= 0) return chunk.subarray(first);
    giveBack(chunk);
    await nextTurn();
  }
  return undefined;
}

async function nextOf(chunks: AsyncIterator<Buffer>): Promise<Buffer | undefined> {
  const next = await chunks.next();
  return next.done ? undefined : next.value;
}
