import { FileError } from "../errors.js";
import { lazy } from "../lazy.js";
import { giveBack } from "./buffers.js";
import { codeOf } from "./failure.js";

const GZIP = "\x1f\x8b";
const UNREADABLE: [magic: string, what: string, fix: string][] = [
  ["\x28\xb5\x2f\xfd", "compressed with zstd", "Unpack it on the way in: <(zstd -dc FILE)."],
  ["\xfd7zXZ\0", "compressed with xz", "Unpack it on the way in: <(xz -dc FILE)."],
  ["BZh91AY", "compressed with bzip2", "Unpack it on the way in: <(bzip2 -dc FILE)."],
  ["PK\x03\x04", "a zip archive or a workbook", "Unpack it, or save the sheet as CSV."],
  ["\xd0\xcf\x11\xe0", "a workbook", "Save the sheet as CSV."],
  ["PAR1\x15", "a Parquet file", "Export it as CSV or NDJSON."],
];

export function isGzip(start: Buffer): boolean {
  return start.toString("latin1", 0, 2) === GZIP;
}

/** The bytes of a file, inflated if they are gzip. */
export async function* unpack(chunks: AsyncGenerator<Buffer>, label: string): AsyncGenerator<Buffer> {
  let start: Buffer = Buffer.alloc(0);
  const mayBeMagic = (magic: string) => start.length < magic.length && magic.startsWith(start.toString("latin1"));
  while ([GZIP, ...UNREADABLE.map(([magic]) => magic)].some(mayBeMagic)) {
    const next = await chunks.next();
    if (next.done) break;
    start = start.length === 0 ? next.value : Buffer.concat([start, next.value]);
  }
  const [, what, fix] = UNREADABLE.find(([magic]) => start.toString("latin1", 0, magic.length) === magic) ?? [];
  if (what) throw new FileError(`${label} is ${what}, which streamop does not read`, fix);
  try {
    if (isGzip(start)) yield* inflate(start, chunks, label);
    else {
      if (start.length > 0) yield start;
      yield* chunks;
    }
  } finally {
    await chunks.return(undefined);
  }
}

async function* inflate(start: Buffer, rest: AsyncGenerator<Buffer>, label: string): AsyncGenerator<Buffer> {
  const gunzip = lazy("node:zlib").createGunzip({ chunkSize: 1 << 18 });
  const write = (chunk: Buffer) => new Promise((resolve) => gunzip.write(chunk, resolve));
  const feed = async () => {
    await write(start);
    for await (const chunk of rest) {
      if (gunzip.destroyed) return;
      await write(chunk);
      giveBack(chunk);
    }
    gunzip.end();
  };
  feed().catch((error: unknown) => gunzip.destroy(error as Error));
  try {
    yield* gunzip as AsyncIterable<Buffer>;
  } catch (error) {
    if (!codeOf(error)?.startsWith("Z_")) throw error;
    const cause = codeOf(error) === "Z_BUF_ERROR" ? "is cut short" : `is damaged (${(error as Error).message})`;
    throw new FileError(
      `${label}: the gzip data ${cause}`,
      "To use what can be saved of it, pipe it through gzip -dc.",
    );
  }
}
