// Walks a bag from its start, so it needs no index. One that is there tells which chunks can be left unread.
import { remembered } from "../../../core/remembered.js";
import { THRESHOLDS } from "../../../core/thresholds.js";
import type { Foreseen, MessageBlock } from "../blocks.js";
import type { RecordedFile } from "../file.js";
import { inflateChunk, orDamaged } from "../messages/chunks.js";
import { Cursor, Malformed } from "../messages/cursor.js";
import type { Channel } from "../messages/decoders.js";
import type { Container } from "../messages/topics.js";
import { checkSize, cutOff, type RecordingContext } from "../recording.js";
import type { TextWriter } from "../text-writer.js";
import {
  BAG_HEADER,
  CHUNK,
  CHUNK_INFO,
  CONNECTION,
  Fields,
  INDEX,
  LENGTH_BYTES,
  MESSAGE,
  recordEnd,
  sizedEnd,
} from "./records.js";

export const MAGIC = "#ROSBAG V2.0\n";
const BILLION = 1e9;

export class BagContainer implements Container {
  readonly first = MAGIC.length;
  readonly channels = new Map<number, Channel>();
  readonly indexed = new Map<number, Foreseen>();
  /** Where the messages end. Nothing if the file does not get that far. */
  private indexStart: number | undefined;

  constructor(
    private readonly file: RecordedFile,
    private readonly context: RecordingContext,
  ) {}

  readIndex(): void {
    const { context, file } = this;
    const header = this.headerAt(this.first)?.fields;
    const start = header?.uint64("index_pos=") ?? 0;
    if (!header || start === 0 || start > file.size) {
      context.warn(cutOff(file));
      return;
    }
    checkSize(file, "the index", file.size - start, context);
    const bytes = file.read(start, file.size - start);
    const chunks = [];
    for (let at = 0, end; (end = recordEnd(bytes, at)) <= bytes.length; at = end) {
      const fields = new Fields(bytes, at);
      if (fields.kind === CONNECTION) this.connect(bytes, fields);
      else if (fields.kind === CHUNK_INFO) chunks.push(readChunkInfo(bytes, fields));
      else throw new Malformed("the index is not where the header says");
    }
    this.indexStart = start;
    if (chunks.length < header.uint32("chunk_count=")) context.warn(cutOff(file));
    else if (chunks.every(({ position, topics }) => position < start && topics.every((id) => this.channels.has(id))))
      for (const [index, { position, topics }] of chunks.sort((one, other) => one.position - other.position).entries())
        this.indexed.set(position, { topics, next: chunks.at(index + 1)?.position ?? start });
  }

  blockAt(position: number): MessageBlock {
    return orDamaged(this.file, position, () => this.readBlock(position));
  }

  openMessage(cursor: Cursor, text: TextWriter): number {
    const fields = new Fields(cursor.bytes, cursor.at);
    const nanoseconds = fields.uint32("time=", 1);
    const seconds = fields.uint32("time=") + Math.floor(nanoseconds / BILLION);
    text.text(seconds === 0 ? String(nanoseconds) : `${seconds}${String(nanoseconds % BILLION).padStart(9, "0")}`);
    cursor.at = fields.end + LENGTH_BYTES;
    cursor.end = sizedEnd(cursor.bytes, fields.end);
    return fields.uint32("conn=");
  }

  /** Nothing if the file ends within it, or has only the zeros that a crash leaves. */
  private headerAt(position: number): { fields: Fields; start: number; end: number } | undefined {
    const { file } = this;
    const size = sizedEnd(file.read(position, LENGTH_BYTES), 0) + LENGTH_BYTES;
    if (position + size > file.size || size === 2 * LENGTH_BYTES) return undefined;
    checkSize(file, "the header of a record", size, this.context);
    const bytes = file.read(position, size);
    return { fields: new Fields(bytes, 0), start: position + size, end: position + recordEnd(bytes, 0) };
  }

  private readBlock(position: number): MessageBlock {
    const { context, file, indexStart } = this;
    const none = { bytes: Buffer.alloc(0), places: new Map(), next: undefined };
    if (position === indexStart) return none;
    const header = this.headerAt(position);
    if (indexStart !== undefined && (!header || header.end > indexStart))
      throw new Malformed("a record has a wrong length");
    if (!header) return none;
    const { fields, start, end } = header;
    const isCut = end > file.size;
    if (fields.kind === CHUNK) {
      const compression = String(fields.value("compression="));
      // A chunk gets its length when it is closed. The records of one that is open, if plain, are read like any others.
      if (isCut || end === start) return { ...none, next: compression === "none" ? start : undefined };
      checkSize(file, "a chunk", Math.max(end - start, fields.uint32("size=")), context);
      const bytes = inflateChunk(compression, file.read(start, end - start), fields.uint32("size="));
      const { places, size } = this.scan(bytes);
      if (size < bytes.length) throw new Malformed("a chunk has what is no message");
      return { bytes, places, next: this.indexed.get(position)?.next ?? end };
    }
    if (this.indexed.has(position)) throw new Malformed("there is no chunk where the index has one");
    if (isCut) return none;
    if ([BAG_HEADER, INDEX, CHUNK_INFO].includes(fields.kind)) return { ...none, next: end };
    checkSize(file, "a message", end - position, context);
    const bytes = file.read(
      position,
      Math.max(end - position, Math.min(THRESHOLDS.blockBytes, (indexStart ?? Infinity) - position)),
    );
    const { places, size } = this.scan(bytes);
    if (size === 0) throw new Malformed("a record is of no known kind");
    return { bytes, places, next: position + size };
  }

  /** Finds the messages among as many whole messages and connections as there are. */
  private scan(bytes: Buffer): { size: number; places: MessageBlock["places"] } {
    const places = new Map<number, number[]>();
    let at = 0;
    for (let end; (end = recordEnd(bytes, at)) <= bytes.length && bytes.readUInt32LE(at) > 0; at = end) {
      const fields = new Fields(bytes, at);
      const { kind } = fields;
      if (kind === CONNECTION) this.connect(bytes, fields);
      else if (kind === MESSAGE) remembered(places, fields.uint32("conn="), () => []).push(at);
      else break;
    }
    for (const id of places.keys())
      if (!this.channels.has(id)) throw new Malformed(`a message is of connection ${id}, which is not defined`);
    return { size: at, places };
  }

  private connect(bytes: Buffer, header: Fields): void {
    const fields = new Fields(bytes, header.end);
    remembered(this.channels, header.uint32("conn="), () => ({
      topic: String(header.value("topic=")),
      encoding: "ros1",
      schema: {
        name: String(fields.value("type=")),
        encoding: "ros1msg",
        data: Buffer.from(fields.value("message_definition=")),
      },
    }));
  }
}

function readChunkInfo(bytes: Buffer, fields: Fields): { position: number; topics: number[] } {
  const counts = new Cursor(bytes, fields.end + LENGTH_BYTES, sizedEnd(bytes, fields.end));
  const topics = [];
  while (counts.left > 0) {
    const id = counts.uint32();
    if (counts.uint32() > 0) topics.push(id);
  }
  return { position: fields.uint64("chunk_pos="), topics };
}
