// The ways in which a page keeps its levels and values.
import type { Encoding, ParquetType, SchemaElement } from "hyparquet";
import { lazy } from "../../../core/lazy.js";
import { check, isCount, Unsupported } from "./fault.js";

/** Values as PLAIN keeps them, but with a byte for each boolean. */
export interface Values {
  bytes: Buffer;
  count: number;
  /** Of each value, unless they have `bounds`: a start and an end for each. */
  width: number;
  bounds?: Int32Array;
}

/** Hears of memory before it is taken, and throws if that is too much. */
export type Reserve = (bytes: number) => void;

const WIDTHS: Partial<Record<ParquetType, number>> = { BOOLEAN: 1, INT32: 4, FLOAT: 4, INT64: 8, DOUBLE: 8, INT96: 12 };
/** So many fit in a word wherever in a byte they begin. */
const MOST_WORD_BITS = 25;
const TOO_FEW = "a page has fewer values than it says";

export function widthOf({ type, type_length }: SchemaElement): number {
  return type === "FIXED_LEN_BYTE_ARRAY" ? (type_length ?? 0) : (WIDTHS[type as ParquetType] ?? 0);
}

/** Fills the list from runs and packed bits. The library's own trusts the length of a run, and stops at 24 bits. */
export function unpackRuns(bytes: Buffer, width: number, list: Int32Array): Int32Array {
  check(width < 32, "a page has numbers that are too wide");
  const view = new DataView(bytes.buffer, bytes.byteOffset, bytes.length);
  for (let at = 0, filled = 0; filled < list.length;) {
    let header = 0;
    for (let scale = 1, byte = 0x80; byte >= 0x80; scale *= 0x80) {
      check(at < bytes.length && scale < 2 ** 35, TOO_FEW);
      byte = bytes[at++];
      header += (byte & 0x7f) * scale;
    }
    const length = Math.floor(header / 2);
    const isPacked = header % 2 === 1;
    const end = Math.min(list.length, filled + (isPacked ? length * 8 : length));
    const size = Math.ceil((width * (isPacked ? end - filled : 1)) / 8);
    check(at + size <= bytes.length, TOO_FEW);
    const hasSlack = width <= MOST_WORD_BITS && size < 2 ** 28 && at + size + 4 <= bytes.length;
    if (isPacked && hasSlack) unpackWords(view, at, width, list, filled, end);
    else if (isPacked) unpackBits(bytes, at, width, list, filled, end);
    else list.fill(size === 0 ? 0 : bytes.readUIntLE(at, size) % 2 ** 31, filled, end);
    at += size;
    filled = end;
  }
  return list;
}

/** Whether the runs are only this many of one small number, as the levels of a column without gaps are. */
export function isOneRun(bytes: Buffer, number: number, count: number): boolean {
  const run: number[] = [];
  for (let header = count * 2; header > 0; header = Math.floor(header / 0x80))
    run.push((header % 0x80) + (header >= 0x80 ? 0x80 : 0));
  return [...run, number].every((byte, at) => bytes[at] === byte);
}

/** As `unpackBits` does, but with one read for each number, which may reach past the last. */
function unpackWords(view: DataView, at: number, width: number, list: Int32Array, start: number, end: number): void {
  const mask = ~(-1 << width);
  for (let index = start, bit = 0; index < end; index++, bit = (bit + width) | 0)
    list[index] = (view.getInt32(at + (bit >> 3), true) >> (bit & 7)) & mask;
}

function unpackBits(bytes: Buffer, at: number, width: number, list: Int32Array, start: number, end: number): void {
  const mask = ~(-1 << width);
  for (let index = start, bits = 0, held = 0; index < end; index++) {
    let byte = 0;
    for (; held < width; held += 8) bits |= (byte = bytes[at++]) << held;
    list[index] = bits & mask;
    held -= width;
    // The last byte may not have fitted.
    bits = width > 24 ? byte >>> (8 - held) : bits >>> width;
  }
}

export function decodeValues(
  bytes: Buffer,
  count: number,
  encoding: Encoding | undefined,
  element: SchemaElement,
  reserve: Reserve,
): Values {
  const { type } = element;
  const width = widthOf(element);
  check(type === "BYTE_ARRAY" || (isCount(width) && width > 0), "the values have no width");
  if (count === 0) return { bytes: Buffer.alloc(0), count, width };
  reserve(count * (encoding === "PLAIN" && width > 1 ? 0 : width + 8));
  if (type === "BOOLEAN") return { bytes: Buffer.from(booleansIn(bytes, count, encoding)), count, width };
  if (encoding === "PLAIN" && width === 0) return { bytes, count, width, bounds: plainBounds(bytes, count) };
  if (encoding === "PLAIN" || (encoding === "BYTE_STREAM_SPLIT" && width > 0)) {
    check(count * width <= bytes.length, TOO_FEW);
    return { bytes: encoding === "PLAIN" ? bytes : interleaved(bytes, count, width), count, width };
  }
  if (encoding === "DELTA_BINARY_PACKED" && (type === "INT32" || type === "INT64")) {
    const numbers = type === "INT32" ? new Int32Array(count) : new BigInt64Array(count);
    unpackDeltas(bytes, numbers);
    return { bytes: Buffer.from(numbers.buffer), count, width };
  }
  if (encoding?.endsWith("_BYTE_ARRAY") && type?.endsWith("BYTE_ARRAY"))
    return deltaArrays(bytes, count, encoding === "DELTA_BYTE_ARRAY", reserve);
  throw new Unsupported(`has the encoding ${encoding ?? "of a later Parquet"}`);
}

function booleansIn(bytes: Buffer, count: number, encoding: Encoding | undefined): Uint8Array {
  const list = new Int32Array(count);
  check(encoding === "RLE" || (encoding === "PLAIN" && count <= bytes.length * 8), TOO_FEW);
  if (encoding === "RLE") unpackRuns(bytes.subarray(4), 1, list);
  else unpackBits(bytes, 0, 1, list, 0, count);
  return new Uint8Array(list);
}

function plainBounds(bytes: Buffer, count: number): Int32Array {
  const bounds = new Int32Array(count * 2);
  for (let index = 0, at = 0; index < count; index++) {
    bounds[index * 2] = at + 4;
    at += 4 + bytes.readUInt32LE(at);
    check(at <= bytes.length, TOO_FEW);
    bounds[index * 2 + 1] = at;
  }
  return bounds;
}

function interleaved(streams: Buffer, count: number, width: number): Buffer {
  const bytes = Buffer.allocUnsafeSlow(count * width);
  if (width % 4 === 0) interleaveWords(streams, count, new Int32Array(bytes.buffer));
  else
    for (let stream = 0, from = 0; stream < width; stream++)
      for (let to = stream; to < bytes.length; to += width) bytes[to] = streams[from++];
  return bytes;
}

/** Four streams at a time. */
function interleaveWords(streams: Buffer, count: number, words: Int32Array): void {
  const stride = words.length / count;
  for (let word = 0; word < stride; word++)
    for (let to = word, at = word * 4 * count; to < words.length; to += stride, at++)
      words[to] =
        streams[at] | (streams[at + count] << 8) | (streams[at + 2 * count] << 16) | (streams[at + 3 * count] << 24);
}

/** Returns the bytes that follow them. */
function unpackDeltas(bytes: Buffer, numbers: Int32Array | BigInt64Array): Buffer {
  const reader = { view: new DataView(bytes.buffer, bytes.byteOffset, bytes.length), offset: 0 };
  const [block, miniblocks, count] = [0, 1, 2].map(() => lazy("hyparquet/src/thrift.js").readVarInt(reader));
  const isSound = miniblocks > 0 && miniblocks < 2 ** 16 && block > 0 && block % (miniblocks * 8) === 0;
  check(isSound && count === numbers.length, "the head of some differences is wrong");
  reader.offset = 0;
  lazy("hyparquet/src/delta.js").deltaBinaryUnpack(reader, count, numbers);
  return bytes.subarray(reader.offset);
}

/** With prefixes, each value begins like the one before it. */
function deltaArrays(page: Buffer, count: number, hasPrefixes: boolean, reserve: Reserve): Values {
  const [prefixes, lengths] = [new Int32Array(count), new Int32Array(count)];
  const suffixes = unpackDeltas(hasPrefixes ? unpackDeltas(page, prefixes) : page, lengths);
  const bounds = new Int32Array(count * 2);
  let total = 0;
  for (let index = 0, last = 0; index < count; index++) {
    check(prefixes[index] >= 0 && prefixes[index] <= last && lengths[index] >= 0, "a value has a wrong length");
    bounds[index * 2] = total;
    bounds[index * 2 + 1] = total += last = prefixes[index] + lengths[index];
  }
  check(lengths.reduce((sum, length) => sum + length, 0) <= suffixes.length, TOO_FEW);
  if (!hasPrefixes) return { bytes: suffixes, count, width: 0, bounds };
  reserve(total);
  const bytes = Buffer.allocUnsafe(total);
  for (let index = 0, from = 0, last = 0; index < count; last = bounds[index++ * 2]) {
    bytes.copyWithin(bounds[index * 2], last, last + prefixes[index]);
    from += suffixes.copy(bytes, bounds[index * 2] + prefixes[index], from, from + lengths[index]);
  }
  return { bytes, count, width: 0, bounds };
}

export function startOf({ bounds, width }: Values, index: number): number {
  return bounds ? bounds[index * 2] : index * width;
}

export function endOf({ bounds, width }: Values, index: number): number {
  return bounds ? bounds[index * 2 + 1] : (index + 1) * width;
}
