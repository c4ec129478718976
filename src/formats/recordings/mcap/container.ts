// Walks an MCAP file from its start, so it needs no summary. One that is there tells which chunks can be left unread.
import { lazy } from "../../../core/lazy.js";
import { remembered } from "../../../core/remembered.js";
import { THRESHOLDS } from "../../../core/thresholds.js";
import type { Foreseen, MessageBlock } from "../blocks.js";
import type { RecordedFile } from "../file.js";
import { inflateChunk, orDamaged } from "../messages/chunks.js";
import { Cursor, Malformed } from "../messages/cursor.js";
import type { Container } from "../messages/topics.js";
import { checkSize, cutOff, type RecordingContext } from "../recording.js";
import type { TextWriter } from "../text-writer.js";
import {
  ATTACHMENT,
  CHANNEL,
  CHUNK,
  CHUNK_INDEX,
  DATA_END,
  Definitions,
  FOOTER,
  HEADER_BYTES,
  MAGIC,
  MESSAGE,
  MESSAGE_INDEX,
  readChunkIndex,
  recordEnd,
  SCHEMA,
  SPAN_BYTES,
  verifyCrc,
} from "./records.js";

const FOOTER_BYTES = HEADER_BYTES + 20;
const CRC_BYTES = 4;
/** A message's channel, its number in that, and when it was logged and published. */
const MESSAGE_HEAD_BYTES = 22;
const LOG_TIME_OFFSET = 6;
/** The kinds of record that no run of messages goes past. */
const BREAKS = new Set([0, FOOTER, CHUNK, DATA_END]);

export class McapContainer implements Container {
  readonly first = MAGIC.length;
  readonly indexed = new Map<number, Foreseen>();
  private readonly definitions = new Definitions();
  readonly channels = this.definitions.channels;
  /** Zero if there is none. */
  readonly summaryStart: number;
  /** Nothing if the file was not closed. */
  private readonly footer: Buffer | undefined;
  /** Of the file from its start, as far as none of it has been skipped. */
  private checked = { end: MAGIC.length, crc: lazy("node:zlib").crc32(MAGIC) };

  constructor(
    private readonly file: RecordedFile,
    private readonly context: RecordingContext,
  ) {
    const tail = file.read(Math.max(0, file.size - FOOTER_BYTES - MAGIC.length), FOOTER_BYTES + MAGIC.length);
    this.footer = tail[0] === FOOTER && tail.subarray(FOOTER_BYTES).equals(MAGIC) ? tail : undefined;
    this.summaryStart = this.footer ? new Cursor(this.footer, HEADER_BYTES).uint64() : 0;
    if (!this.footer) context.warn(cutOff(file));
  }

  readSummary(): void {
    const { file, footer, summaryStart } = this;
    const size = file.size - MAGIC.length - CRC_BYTES - summaryStart;
    if (!footer || summaryStart === 0 || size > this.context.mostBufferBytes) return;
    if (size < FOOTER_BYTES - CRC_BYTES) throw new Malformed("the summary is past the end of the file");
    const bytes = file.read(summaryStart, size);
    verifyCrc(footer.readUInt32LE(FOOTER_BYTES - CRC_BYTES), "the summary", bytes);
    const chunks = [];
    for (let at = 0, end; (end = recordEnd(bytes, at)) <= bytes.length; at = end) {
      const record = new Cursor(bytes, at + HEADER_BYTES, end);
      if (bytes[at] === CHUNK_INDEX) chunks.push(readChunkIndex(record));
      else this.define(bytes[at], record);
    }
    // A chunk that is skipped may have definitions, so the summary must have all that are used.
    const known = chunks.filter((chunk) => chunk !== undefined);
    const isWhole = known.every(
      ([, { next, topics }]) => next <= summaryStart && topics.every((id) => this.channels.has(id)),
    );
    if (isWhole && known.length === chunks.length)
      for (const [position, chunk] of known) this.indexed.set(position, chunk);
  }

  blockAt(position: number): MessageBlock {
    return orDamaged(this.file, position, () => this.readBlock(position));
  }

  openMessage(cursor: Cursor, text: TextWriter): number {
    const { at, bytes, view } = cursor;
    const head = at + HEADER_BYTES;
    text.int64(view.getUint32(head + LOG_TIME_OFFSET + 4, true), view.getUint32(head + LOG_TIME_OFFSET, true));
    cursor.at = head + MESSAGE_HEAD_BYTES;
    cursor.end = recordEnd(bytes, at);
    return view.getUint16(head, true);
  }

  private readBlock(position: number): MessageBlock {
    const { context, file } = this;
    const header = file.read(position, HEADER_BYTES + CRC_BYTES);
    const [kind, size] = [header[0], recordEnd(header, 0)];
    const isCut = position + size > file.size;
    if (kind === 0 && file.read(position, THRESHOLDS.blockBytes).some((byte) => byte !== 0))
      throw new Malformed("there is no record");
    if (this.footer && (isCut || kind === 0)) throw new Malformed("a record has a wrong length");
    this.checkKind(kind, position, size);
    if (kind === DATA_END && !isCut && this.checked.end === position)
      verifyCrc(new Cursor(header, HEADER_BYTES).uint32(), "all that is before it", Buffer.alloc(0), this.checked.crc);
    if (kind !== CHUNK && (isCut || BREAKS.has(kind))) return withoutMessages(undefined);
    if (kind === MESSAGE_INDEX || kind === ATTACHMENT) return this.passOver(position, position + size);

    checkSize(file, kind === CHUNK ? "a chunk" : "a message", Math.min(size, file.size - position), context);
    const bytes = file.read(position, kind === CHUNK ? size : Math.max(size, THRESHOLDS.blockBytes));
    if (kind === CHUNK && isCut) return this.readCutChunk(bytes);
    if (kind === CHUNK) {
      this.addToCrc(position, bytes);
      return { ...this.readChunk(bytes), next: this.indexed.get(position)?.next ?? position + size };
    }
    const { end, places } = this.scan(bytes, position);
    this.addToCrc(position, bytes.subarray(0, end));
    return { bytes, places, next: position + end };
  }

  /** No checksum of a chunk covers its kind, and with a wrong one, it or all after it would be passed over. */
  private checkKind(kind: number, position: number, size: number): void {
    const { file, footer } = this;
    if (this.indexed.has(position) && kind !== CHUNK)
      throw new Malformed("there is no chunk where the summary has one");
    if (!footer || (kind !== FOOTER && kind !== DATA_END)) return;
    const cursor = new Cursor(footer, HEADER_BYTES);
    const sectionStarts = [cursor.uint64(), cursor.uint64(), file.size - footer.length];
    if (!sectionStarts.includes(kind === FOOTER ? position : position + size))
      throw new Malformed("the messages end sooner than the footer says");
  }

  /** A file that is read without an index is read whole, so that its checksum can be held to. */
  private passOver(start: number, end: number): MessageBlock {
    for (let at = start; at < end && at === this.checked.end && this.indexed.size === 0; at += THRESHOLDS.blockBytes)
      this.addToCrc(at, this.file.read(at, Math.min(THRESHOLDS.blockBytes, end - at)));
    return withoutMessages(end);
  }

  private readChunk(record: Buffer): Omit<MessageBlock, "next"> {
    const cursor = new Cursor(record, HEADER_BYTES + SPAN_BYTES);
    const [size, crc, compression] = [cursor.uint64(), cursor.uint32(), String(cursor.sized())];
    checkSize(this.file, "a chunk", size, this.context);
    const bytes = inflateChunk(compression, cursor.slice(cursor.uint64()), size);
    verifyCrc(crc, "the chunk", bytes);
    const { end, places } = this.scan(bytes);
    if (end < bytes.length) throw new Malformed("a record has a wrong length");
    return { bytes, places };
  }

  /** Only one that is not compressed has messages that can be told to be whole. */
  private readCutChunk(record: Buffer): MessageBlock {
    const compressionAt = HEADER_BYTES + SPAN_BYTES + 8 + CRC_BYTES;
    const bytes = record.subarray(compressionAt + 4 + 8);
    if (bytes.length === 0 || record.readUInt32LE(compressionAt) > 0) return withoutMessages(undefined);
    return { bytes, places: this.scan(bytes).places, next: undefined };
  }

  /** Finds the messages among as many whole records as there are. Those outside chunks have a `position` in the file. */
  private scan(bytes: Buffer, position?: number): { end: number; places: MessageBlock["places"] } {
    const places = new Map<number, number[]>();
    let at = 0;
    for (let end; (end = recordEnd(bytes, at)) <= bytes.length; at = end) {
      const kind = bytes[at];
      if (kind === MESSAGE) {
        if (end - at < HEADER_BYTES + MESSAGE_HEAD_BYTES) throw new Malformed("a record has a wrong length");
        const id = bytes.readUInt16LE(at + HEADER_BYTES);
        (places.get(id) ?? remembered(places, id, () => [])).push(at);
      } else if (BREAKS.has(kind) || (position !== undefined && this.indexed.has(position + at))) break;
      else this.define(kind, new Cursor(bytes, at + HEADER_BYTES, end));
    }
    for (const id of places.keys())
      if (!this.channels.has(id)) throw new Malformed(`a message is of channel ${id}, which is not defined`);
    return { end: at, places };
  }

  private define(kind: number, record: Cursor): void {
    if (kind === SCHEMA) this.definitions.addSchema(record);
    else if (kind === CHANNEL) this.definitions.addChannel(record);
  }

  private addToCrc(position: number, bytes: Buffer): void {
    const { crc, end } = this.checked;
    if (position === end) this.checked = { end: end + bytes.length, crc: lazy("node:zlib").crc32(bytes, crc) };
  }
}

function withoutMessages(next: number | undefined): MessageBlock {
  return { bytes: Buffer.alloc(0), places: new Map(), next };
}
