// The bytes of one member of a zip archive, held to the size and the checksum that the archive states.
import { FileError } from "../../../core/errors.js";
import { lazy } from "../../../core/lazy.js";
import { printable } from "../../../core/words.js";
import { codeOf } from "../../../io/failure.js";
import { nextTurn } from "../../../io/notifier.js";
import type { RecordedFile } from "../file.js";
import { damaged } from "../recording.js";
import { hasMagic, type Member, MEMBER_MAGIC } from "./directory.js";

const STORED = 0;
const DEFLATED = 8;
const OTHER_METHODS = new Map([
  [9, "Deflate64"],
  [12, "bzip2"],
  [14, "LZMA"],
  [93, "zstd"],
  [95, "xz"],
  [98, "PPMd"],
]);
const HEADER_BYTES = 30;
const PIECE_BYTES = 1 << 16;

export function labelOf(file: RecordedFile, { name }: Member): string {
  return `${file.label}:${printable(name, 500)}`;
}

/** The last piece comes only once the checksum holds, so a small member that is damaged gives nothing. */
export async function* bytesOf(file: RecordedFile, member: Member, closed: AbortSignal): AsyncGenerator<Buffer> {
  const fault = (cause: string) => damaged(file, `${printable(member.name, 500)} ${cause}`);
  refuseUnreadable(file, member);
  const header = file.read(member.position, HEADER_BYTES);
  if (header.length < HEADER_BYTES || !hasMagic(header, MEMBER_MAGIC)) throw fault("is not where it is listed");
  const start = member.position + HEADER_BYTES + header.readUInt16LE(26) + header.readUInt16LE(28);
  if (start + member.packedSize > file.size) throw fault("is cut short");
  const packed = piecesOf(file, start, start + member.packedSize, closed);
  let [size, crc] = [0, 0];
  let held: Buffer | undefined;
  try {
    for await (const piece of member.method === STORED ? packed : inflated(packed)) {
      if ((size += piece.length) > member.size) throw fault("is longer than its stated size");
      crc = lazy("node:zlib").crc32(piece, crc);
      if (held) yield held;
      held = piece;
    }
  } catch (error) {
    throw codeOf(error)?.startsWith("Z_") ? fault(`cannot be inflated (${(error as Error).message})`) : error;
  }
  if (size < member.size) throw fault("is shorter than its stated size");
  if (crc !== member.crc) throw fault("fails its checksum");
  if (held) yield held;
}

function refuseUnreadable(file: RecordedFile, member: Member): void {
  const { isEncrypted, method } = member;
  if (isEncrypted)
    throw new FileError(
      `${labelOf(file, member)} is encrypted`,
      "Unpack it with its password, and give that file instead: 7z x FILE",
    );
  if (method === STORED || method === DEFLATED) return;
  throw new FileError(
    `${labelOf(file, member)} is compressed with ${OTHER_METHODS.get(method) ?? `method ${method}`}, which streamop does not read in a zip archive`,
    "Unpack it, and give that file instead: 7z x FILE",
  );
}

async function* piecesOf(file: RecordedFile, start: number, end: number, closed: AbortSignal): AsyncGenerator<Buffer> {
  for (let at = start; at < end; at += PIECE_BYTES) {
    await nextTurn();
    closed.throwIfAborted();
    yield file.read(at, Math.min(PIECE_BYTES, end - at));
  }
}

async function* inflated(packed: AsyncGenerator<Buffer>): AsyncGenerator<Buffer> {
  const inflater = lazy("node:zlib").createInflateRaw({ chunkSize: PIECE_BYTES });
  const feed = async () => {
    for await (const piece of packed) {
      await new Promise((resolve) => inflater.write(piece, resolve));
      if (inflater.destroyed) return;
    }
    inflater.end();
  };
  feed().catch((error: unknown) => inflater.destroy(error as Error));
  yield* inflater as AsyncIterable<Buffer>;
}
