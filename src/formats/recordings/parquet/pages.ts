// Reads the pages of one column of one row group, one at a time, so that not even a row group need be in memory.
import type { ColumnChunk, ColumnMetaData } from "hyparquet";
import { lazy } from "../../../core/lazy.js";
import { NO_VALUE } from "../../../core/rows/column-layout.js";
import type { RecordedFile } from "../file.js";
import type { Inflater } from "./compression.js";
import { decodeValues, isOneRun, type Reserve, unpackRuns, type Values } from "./encodings.js";
import { check, isCount, Unsupported } from "./fault.js";
import type { Field } from "./schema.js";

export interface Page {
  /** Its own, or the dictionary. */
  values: Values;
  /** Of entries. */
  count: number;
  /** For each, the number of its value, or NO_VALUE. Nothing where they have the values in turn. */
  picks: Int32Array | undefined;
  /** Nothing where all are the highest that they can be. */
  definitions: Int32Array | undefined;
  repetitions: Int32Array | undefined;
}

/** What the readers of a row group's columns share. */
export interface GroupContext {
  file: RecordedFile;
  inflater: Inflater;
  /** Counts memory as taken, or with a negative size as given back. */
  reserve: Reserve;
}

interface Header {
  kind: number;
  size: number;
  storedSize: number;
  checksum: number | undefined;
  /** The part that depends on the kind, by Thrift's numbers. */
  own: Partial<Record<`field_${number}`, number | boolean>>;
}

const [DATA_PAGE, DICTIONARY_PAGE, DATA_PAGE_2] = [0, 2, 3];
const USUAL_HEADER_BYTES = 1 << 10;
const MOST_AHEAD_BYTES = 1 << 14;
const MOST_HEADER_BYTES = 1 << 24;

export class Pages {
  private readonly metadata: ColumnMetaData;
  private position: number;
  /** Entries that are yet to come. */
  private left: number;
  private dictionary: Values | undefined;
  /** The memory of the latest data page. */
  private held = 0;
  private ahead: Buffer = Buffer.alloc(0);
  private aheadStart = 0;

  constructor(
    private readonly group: GroupContext,
    private readonly field: Field,
    { file_path, meta_data }: ColumnChunk,
  ) {
    if (file_path || !meta_data) throw new Unsupported(file_path ? "is kept in another file" : "is encrypted");
    this.metadata = meta_data;
    const starts = [meta_data.dictionary_page_offset, meta_data.data_page_offset].map(Number);
    this.position = Math.min(...starts.filter((start) => start > 0));
    this.left = Number(meta_data.num_values);
    check(isCount(this.left) && meta_data.type === field.element.type, "the values do not fit the schema");
  }

  get hasMore(): boolean {
    return this.left > 0;
  }

  /** The next that has any entries. The one before it is no longer counted as held. */
  next(): Page {
    for (;;) {
      check(this.hasMore, "there are fewer values than rows");
      this.hold(-this.held);
      const header = this.readHeader();
      const stored = this.readBody(header);
      if (header.kind === DICTIONARY_PAGE) this.readDictionary(header, stored);
      if (header.kind !== DATA_PAGE && header.kind !== DATA_PAGE_2) continue;
      const count = header.own.field_1;
      check(isCount(count) && count <= this.left, "a page has more values than its column");
      this.left -= count;
      this.hold(header.size + count * 4 * (1 + Math.sign(this.field.definition) + Math.sign(this.field.repetition)));
      if (count > 0)
        return header.kind === DATA_PAGE ? this.dataPage(header, stored, count) : this.dataPage2(header, stored, count);
    }
  }

  private readonly hold = (bytes: number): void => {
    this.held += bytes;
    this.group.reserve(bytes);
  };

  /** A small column takes one read for all its pages. */
  private read(length: number): Buffer {
    const { position } = this;
    if (position + length > this.aheadStart + this.ahead.length) {
      const wanted = Math.min(Number(this.metadata.total_compressed_size) + USUAL_HEADER_BYTES, MOST_AHEAD_BYTES);
      if (!(length < wanted)) return this.group.file.read(position, length);
      this.ahead = this.group.file.read((this.aheadStart = position), wanted);
    }
    return this.ahead.subarray(position - this.aheadStart, position - this.aheadStart + length);
  }

  /** Its length shows only as it is read. */
  private readHeader(room = USUAL_HEADER_BYTES): Header {
    check(this.position < this.group.file.size, "a page lies past the end of the file");
    const bytes = this.read(room);
    const reader = { view: new DataView(bytes.buffer, bytes.byteOffset, bytes.length), offset: 0 };
    let fields: Record<string, unknown>;
    try {
      fields = lazy("hyparquet/src/thrift.js").deserializeTCompactProtocol(reader);
    } catch {
      check(bytes.length === room && room < MOST_HEADER_BYTES, "the header of a page cannot be read");
      return this.readHeader(room * 4);
    }
    this.position += reader.offset;
    const { field_1: kind, field_2: size, field_3: storedSize, field_4: checksum } = fields;
    check(isCount(kind) && isCount(size) && isCount(storedSize), "the header of a page is wrong");
    const own = (fields.field_5 ?? fields.field_7 ?? fields.field_8 ?? {}) as Header["own"];
    return { kind, size, storedSize, checksum: checksum as number | undefined, own };
  }

  private readBody({ checksum, storedSize }: Header): Buffer {
    const { file } = this.group;
    check(this.position + storedSize <= file.size, "a page goes past the end of the file");
    this.hold(storedSize);
    const stored = this.read(storedSize);
    this.hold(-storedSize);
    this.position += storedSize;
    check(checksum === undefined || lazy("node:zlib").crc32(stored) === checksum >>> 0, "a page fails its checksum");
    return stored;
  }

  private readDictionary({ own, size }: Header, stored: Buffer): void {
    const { reserve } = this.group;
    check(isCount(own.field_1) && !this.dictionary, "the dictionary is wrong");
    reserve(size);
    this.dictionary = decodeValues(this.inflate(stored, size), own.field_1, "PLAIN", this.field.element, reserve);
  }

  private inflate(stored: Buffer, size: number): Buffer {
    return this.group.inflater.inflate(this.metadata.codec, stored, size);
  }

  private dataPage({ own, size }: Header, stored: Buffer, count: number): Page {
    let rest = this.inflate(stored, size);
    const takeLevels = (most: number, encoding: unknown) => {
      if (most === 0) return undefined;
      if (encodingOf(encoding) !== "RLE") throw new Unsupported("has levels in an obsolete encoding");
      const end = 4 + rest.readUInt32LE(0);
      const levels = levelsIn(rest.subarray(4, end), most, count);
      rest = rest.subarray(end);
      return levels;
    };
    const repetitions = takeLevels(this.field.repetition, own.field_4);
    const definitions = takeLevels(this.field.definition, own.field_3);
    return { repetitions, definitions, ...this.entries(rest, own.field_2, count, definitions) };
  }

  /** Here the levels are not compressed, and their lengths are in the header. */
  private dataPage2({ own, size }: Header, stored: Buffer, count: number): Page {
    const { field_4: encoding, field_5: definitionBytes, field_6: repetitionBytes, field_7: isCompressed } = own;
    check(isCount(definitionBytes) && isCount(repetitionBytes), "the header of a page is wrong");
    const end = repetitionBytes + definitionBytes;
    const repetitions = levelsIn(stored.subarray(0, repetitionBytes), this.field.repetition, count);
    const definitions = levelsIn(stored.subarray(repetitionBytes, end), this.field.definition, count);
    const rest = isCompressed === false ? stored.subarray(end) : this.inflate(stored.subarray(end), size - end);
    return { repetitions, definitions, ...this.entries(rest, encoding, count, definitions) };
  }

  private entries(
    bytes: Buffer,
    code: unknown,
    count: number,
    definitions: Int32Array | undefined,
  ): Pick<Page, "count" | "picks" | "values"> {
    const { definition, element } = this.field;
    const encoding = encodingOf(code);
    const present = definitions ? countOf(definitions, definition) : count;
    const isIndexed = present > 0 && encoding?.endsWith("_DICTIONARY");
    const values = isIndexed ? this.dictionary : decodeValues(bytes, present, encoding, element, this.hold);
    check(values, "the dictionary is missing");
    if (!isIndexed && present === count) return { count, picks: undefined, values };
    const picks = new Int32Array(count);
    if (!isIndexed) countUp(picks);
    else {
      const own = unpackRuns(bytes.subarray(1), bytes[0], picks.subarray(0, present));
      check(areBelow(own, values.count), "a value is not in the dictionary");
    }
    if (definitions && present < count) spread(picks, present, definitions, definition);
    return { count, picks, values };
  }
}

function encodingOf(code: unknown) {
  return lazy("hyparquet/src/constants.js").Encodings.at(isCount(code) ? code : Infinity);
}

function levelsIn(bytes: Buffer, most: number, count: number): Int32Array | undefined {
  return most === 0 || isOneRun(bytes, most, count)
    ? undefined
    : unpackRuns(bytes, 32 - Math.clz32(most), new Int32Array(count));
}

function countOf(levels: Int32Array, most: number): number {
  let count = 0;
  for (let index = 0; index < levels.length; index++) {
    if (levels[index] === most) count++;
    else check(levels[index] < most, "a level is too high");
  }
  return count;
}

function countUp(list: Int32Array): void {
  for (let index = 0; index < list.length; index++) list[index] = index;
}

function areBelow(list: Int32Array, limit: number): boolean {
  let signs = -1;
  for (let index = 0, { length } = list; index < length; index++) signs &= list[index] - limit;
  return signs < 0;
}

/** Moves the first picks to the entries that have a value. */
function spread(picks: Int32Array, present: number, definitions: Int32Array, most: number): void {
  for (let index = picks.length - 1; index >= 0; index--)
    picks[index] = definitions[index] === most ? picks[--present] : NO_VALUE;
}
