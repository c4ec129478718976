// Tells from its first bytes whether an input is packed.
import { FileError } from "../core/errors.js";
import { GZIP, inflate } from "./gzip.js";
import type { Location } from "./location.js";
import { inflateZstd, ZSTD_MAGICS } from "./zstd.js";

type Packed = Pick<Location, "kind" | "label">;
type Unreadable = [magic: string, what: string, fix: (location: Packed) => string];

function compressedWith(tool: string, magic: string): Unreadable {
  // A file is not to become a pipe, since a state would not know how much of that it has read before.
  const fix = ({ kind }: Packed) =>
    kind === "regular"
      ? `Unpack it to a file, and give that instead: ${tool} -dc FILE > UNPACKED`
      : `Send it through ${tool} -dc on the way in.`;
  return [magic, `compressed with ${tool}`, fix];
}

/** A recording is read wherever its format likes, and neither a pipe nor a compressed file allows that. */
const RECORDINGS = [
  ["ULog\x01\x12\x35", "a ULog"],
  ["\x89MCAP0\r\n", "an MCAP file"],
  ["#ROSBAG V2.0\n", "a ROS 1 bag"],
  ["PAR1\x15", "a Parquet file"],
  ["PK\x03\x04", "a zip archive or a workbook"],
];

const UNREADABLE: Unreadable[] = [
  [
    "SQLite format 3\0",
    "an SQLite database",
    () => "If it is a ROS 2 bag, make it MCAP: mcap convert FILE.db3 FILE.mcap",
  ],
  ...["ARROW1\0\0", "\xff\xff\xff\xff"].map((magic): Unreadable => [
    magic,
    "in Arrow's format",
    () =>
      `Make it Parquet: python -c "import polars; polars.read_ipc${magic.startsWith("A") ? "" : "_stream"}('FILE').write_parquet('FILE.parquet')"`,
  ]),
  compressedWith("xz", "\xfd7zXZ\0"),
  ...Array.from("123456789", (level) => compressedWith("bzip2", `BZh${level}1AY`)),
  ["\xd0\xcf\x11\xe0", "a workbook", () => "Save the sheet as CSV."],
];

const MAGICS = [GZIP, ...ZSTD_MAGICS, ...[...UNREADABLE, ...RECORDINGS].map(([magic]) => magic)];

export function isPacked(head: Buffer): boolean {
  return MAGICS.some((magic) => startsWith(head, magic));
}

export function isRecording(head: Buffer): boolean {
  return RECORDINGS.some(([magic]) => startsWith(head, magic));
}

export function isCompressed(head: Buffer): boolean {
  return inflaterOf(head) !== undefined;
}

function inflaterOf(head: Buffer): typeof inflate | undefined {
  if (startsWith(head, GZIP)) return inflate;
  return ZSTD_MAGICS.some((magic) => startsWith(head, magic)) ? inflateZstd : undefined;
}

/** The bytes of a file, inflated if they are compressed. */
export async function* unpack(
  chunks: AsyncGenerator<Buffer>,
  location: Packed,
  isInflated = false,
): AsyncGenerator<Buffer> {
  try {
    const start = await startOf(chunks);
    refuseUnreadable(start, location, isInflated);
    const inflater = isInflated ? undefined : inflaterOf(start);
    if (inflater) yield* unpack(inflater(start, chunks, location.label), location, true);
    else {
      if (start.length > 0) yield start;
      yield* chunks;
    }
  } finally {
    await chunks.return(undefined);
  }
}

function startsWith(bytes: Buffer, magic: string): boolean {
  return bytes.toString("latin1", 0, magic.length) === magic;
}

/** Enough to tell the kind of file. */
async function startOf(chunks: AsyncGenerator<Buffer>): Promise<Buffer> {
  let start: Buffer = Buffer.alloc(0);
  while (MAGICS.some((magic) => start.length < magic.length && magic.startsWith(start.toString("latin1")))) {
    const next = await chunks.next();
    if (next.done) break;
    start = start.length === 0 ? next.value : Buffer.concat([start, next.value]);
  }
  return start;
}

function refuseUnreadable(start: Buffer, location: Packed, isInflated: boolean): void {
  const { label } = location;
  const [, what, fix] = UNREADABLE.find(([magic]) => startsWith(start, magic)) ?? [];
  if (what) throw new FileError(`${label} is ${what}, which streamop does not read`, fix?.(location));
  const [, recording] = RECORDINGS.find(([magic]) => startsWith(start, magic)) ?? [];
  if (!recording) return;
  throw new FileError(
    `${label} is ${recording}, which is not read from start to end, and so cannot ${isInflated ? "be compressed" : "come through a pipe"}`,
    isInflated ? "Unpack it to a file, and give that instead." : "Save it to a file, and give that instead.",
  );
}
