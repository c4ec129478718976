// Tells from its first bytes whether an input is packed.
import { FileError } from "../core/errors.js";
import { GZIP, inflate, isGzip } from "./gzip.js";
import type { Location } from "./location.js";

type Unreadable = [magic: string, what: string, fix: (location: Location) => string];

function compressedWith(tool: string, magic: string): Unreadable {
  // A file is not to become a pipe, since a state would not know how much of that it has read before.
  const fix = ({ kind }: Location) =>
    kind === "regular"
      ? `Unpack it to a file, and give that instead: ${tool} -dc FILE > UNPACKED`
      : `Send it through ${tool} -dc on the way in.`;
  return [magic, `compressed with ${tool}`, fix];
}

const UNREADABLE: Unreadable[] = [
  compressedWith("zstd", "\x28\xb5\x2f\xfd"),
  compressedWith("xz", "\xfd7zXZ\0"),
  ...Array.from("123456789", (level) => compressedWith("bzip2", `BZh${level}1AY`)),
  ["PK\x03\x04", "a zip archive or a workbook", () => "Unpack it, or save the sheet as CSV."],
  ["\xd0\xcf\x11\xe0", "a workbook", () => "Save the sheet as CSV."],
  ["PAR1\x15", "a Parquet file", () => "Export it as CSV or NDJSON."],
];

export function isPacked(head: Buffer): boolean {
  return isGzip(head) || UNREADABLE.some(([magic]) => head.toString("latin1", 0, magic.length) === magic);
}

/** The bytes of a file, inflated if they are gzip. */
export async function* unpack(chunks: AsyncGenerator<Buffer>, location: Location): AsyncGenerator<Buffer> {
  let start: Buffer = Buffer.alloc(0);
  const mayBeMagic = (magic: string) => start.length < magic.length && magic.startsWith(start.toString("latin1"));
  while ([GZIP, ...UNREADABLE.map(([magic]) => magic)].some(mayBeMagic)) {
    const next = await chunks.next();
    if (next.done) break;
    start = start.length === 0 ? next.value : Buffer.concat([start, next.value]);
  }
  const [, what, fix] = UNREADABLE.find(([magic]) => start.toString("latin1", 0, magic.length) === magic) ?? [];
  if (what) throw new FileError(`${location.label} is ${what}, which streamop does not read`, fix?.(location));
  try {
    if (isGzip(start)) yield* inflate(start, chunks, location.label);
    else {
      if (start.length > 0) yield start;
      yield* chunks;
    }
  } finally {
    await chunks.return(undefined);
  }
}
