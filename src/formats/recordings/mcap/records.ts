// The records of MCAP, each of which is a byte for its kind, its length, and its content.
import { lazy } from "../../../core/lazy.js";
import { quoted } from "../../../core/words.js";
import type { Foreseen } from "../blocks.js";
import { Cursor, Malformed } from "../messages/cursor.js";
import type { Channel, Schema } from "../messages/decoders.js";

export const MAGIC = Buffer.from("\x89MCAP0\r\n", "latin1");
export const [FOOTER, SCHEMA, CHANNEL, MESSAGE, CHUNK, MESSAGE_INDEX, CHUNK_INDEX, ATTACHMENT] = [
  2, 3, 4, 5, 6, 7, 8, 9,
];
export const DATA_END = 15;
export const HEADER_BYTES = 9;
/** Of the first and the last message in a chunk. */
export const SPAN_BYTES = 16;
const EMPTY_INDEX_BYTES = HEADER_BYTES + 6;

/** Where the record at `at` ends, which may be past the bytes. */
export function recordEnd(bytes: Buffer, at: number): number {
  if (at + HEADER_BYTES > bytes.length) return Infinity;
  return at + HEADER_BYTES + bytes.readUInt32LE(at + 1) + bytes.readUInt32LE(at + 5) * 2 ** 32;
}

/** Zero says that none was computed. */
export function verifyCrc(stated: number, what: string, bytes: Buffer, before = 0): void {
  if (stated !== 0 && stated !== lazy("node:zlib").crc32(bytes, before))
    throw new Malformed(`${what} fails its checksum`);
}

export class Definitions {
  readonly channels = new Map<number, Channel>();
  private readonly schemas = new Map<number, Schema>();

  /** A file may repeat a definition, but not change it. */
  addSchema(record: Cursor): void {
    const [id, name, encoding, data] = [
      record.uint16(),
      String(record.sized()),
      String(record.sized()),
      record.sized(),
    ];
    const known = this.schemas.get(id);
    if (!known) this.schemas.set(id, { name, encoding, data: Buffer.from(data) });
    else if (!known.data.equals(data)) throw new Malformed(`two schemas have the id ${id}`);
  }

  /** One whose schema is not known yet is left for later. */
  addChannel(record: Cursor): void {
    const [id, schemaId, topic, encoding] = [
      record.uint16(),
      record.uint16(),
      String(record.sized()),
      String(record.sized()),
    ];
    const [known, schema] = [this.channels.get(id), this.schemas.get(schemaId)];
    if (known && known.topic !== topic)
      throw new Malformed(`${quoted(known.topic)} and ${quoted(topic)} have the same id`);
    if (!known && (schema || schemaId === 0)) this.channels.set(id, { topic, encoding, schema });
  }
}

/** Where a chunk is, and what it has. Nothing if its messages have no index. */
export function readChunkIndex(record: Cursor): [position: number, chunk: Foreseen] | undefined {
  record.take(SPAN_BYTES);
  const [position, length, entries] = [record.uint64(), record.uint64(), new Cursor(record.sized())];
  const next = position + length + record.uint64();
  const indexes = [];
  while (entries.left > 0) indexes.push({ id: entries.uint16(), start: entries.uint64() });
  if (indexes.length === 0 || length === 0) return undefined;
  const topics = indexes
    .sort((one, other) => one.start - other.start)
    .filter(({ start }, index, all) => (all.at(index + 1)?.start ?? next) - start !== EMPTY_INDEX_BYTES)
    .map(({ id }) => id);
  return [position, { topics, next }];
}
