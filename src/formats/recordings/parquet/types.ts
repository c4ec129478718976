// What the values of each logical type mean, and how they are spelt.
import type { SchemaElement } from "hyparquet";
import * as layout from "../../../core/rows/column-layout.js";
import { formatIso } from "../../../core/time/iso.js";
import { shortenFloat } from "../floats.js";
import { startOf, type Values, widthOf } from "./encodings.js";
import { check, isCount } from "./fault.js";

export interface ValueType {
  /** JSON has a literal as it is spelt, and the others in quotes. Only a text can need escapes. */
  sort: "literal" | "date" | "word" | "text";
  spell(bytes: Buffer, start: number, end: number): string;
  /** How the kernel can spell the same, from the values as `prepare` gives them. That gives nothing if it cannot. */
  bulk?: { kind: number; scale?: number; prepare?: (values: Values) => Values | undefined } | undefined;
}

const RATES: Partial<Record<string, number>> = { MILLIS: 1e3, MICROS: 1e6, NANOS: 1e9 };
const NANOSECONDS_IN_DAY = 86_400_000_000_000n;
const SECONDS_IN_DAY = 86_400;
const [SECONDS_AT_YEAR_0, SECONDS_AT_YEAR_10000] = [-62_167_219_200, 253_402_300_800];
const [FIRST_DAY, END_DAY] = [SECONDS_AT_YEAR_0 / SECONDS_IN_DAY, SECONDS_AT_YEAR_10000 / SECONDS_IN_DAY];
const DAYS_IN_400_YEARS = 146_097;
const MOST_DECIMAL_DIGITS = 1000;
const [MOST_LONG_BYTES, UUID_BYTES] = [16, 16];

/** By their bits, as they are met. */
let knownHalves: Float64Array | undefined;

const TEXT: ValueType = {
  sort: "text",
  spell: (bytes, start, end) => bytes.toString("utf8", start, end),
  bulk: { kind: layout.AS_TEXT, prepare: withBounds },
};
const BYTES: ValueType = { sort: "word", spell: (bytes, start, end) => bytes.toString("base64", start, end) };
const UUID: ValueType = {
  sort: "word",
  spell: (bytes, start, end) => bytes.toString("hex", start, end).replace(/(.{8})(.{4})(.{4})(.{4})/, "$1-$2-$3-$4-"),
  bulk: { kind: layout.AS_UUID, prepare: (values) => (values.width === UUID_BYTES ? values : undefined) },
};
const DATE: ValueType = {
  sort: "date",
  spell: (bytes, at) => spellDay(bytes.readInt32LE(at)),
  bulk: { kind: layout.AS_DAY, prepare: (values) => ifWithin(values, FIRST_DAY, END_DAY) },
};
const INT96: ValueType = {
  sort: "date",
  spell: (bytes, at) =>
    spellMoment(
      BigInt(bytes.readInt32LE(at + 8) - layout.JULIAN_DAY_OF_1970) * NANOSECONDS_IN_DAY + bytes.readBigInt64LE(at),
    ),
  bulk: {
    kind: layout.AS_JULIAN_TIME,
    prepare: (values) =>
      ifWithin(values, 0, SECONDS_IN_DAY * 1e9, 8) &&
      ifWithin(values, layout.JULIAN_DAY_OF_1970 + FIRST_DAY, layout.JULIAN_DAY_OF_1970 + END_DAY, 4, 8),
  },
};

export function typeOf(element: SchemaElement): ValueType {
  const { converted_type: converted, logical_type: logical, type } = element;
  const name: string = logical?.type ?? converted ?? "";
  const isWhole = type === "INT32" || type === "INT64";
  const isArray = type === "BYTE_ARRAY" || type === "FIXED_LEN_BYTE_ARRAY";
  const timing = logical && "unit" in logical ? logical : undefined;
  const rate = RATES[timing?.unit ?? name.split("_")[1]];
  if (name === "DECIMAL" && (isWhole || isArray))
    return decimalType((logical?.type === "DECIMAL" ? logical.scale : element.scale) ?? 0, isWhole);
  if (name === "DATE" && type === "INT32") return DATE;
  if (rate && name.startsWith("TIMESTAMP") && type === "INT64")
    return timestampType(rate, timing?.isAdjustedToUTC ?? true);
  if (rate && isWhole) return timeType(rate);
  if (isWhole) return wholeType(type, logical?.type === "INTEGER" ? logical.isSigned : !name.startsWith("UINT"));
  if (name === "FLOAT16" && widthOf(element) === 2)
    return literal((bytes, at) => halfOf(bytes.readUInt16LE(at)), { kind: layout.AS_DOUBLE, prepare: halvesAsDoubles });
  if (isArray) return ["STRING", "UTF8", "ENUM", "JSON"].includes(name) ? TEXT : name === "UUID" ? UUID : BYTES;
  if (type === "FLOAT") return literal((bytes, at) => shortenFloat(bytes.readFloatLE(at)), { kind: layout.AS_FLOAT });
  if (type === "DOUBLE") return literal((bytes, at) => bytes.readDoubleLE(at), { kind: layout.AS_DOUBLE });
  return type === "INT96" ? INT96 : literal((bytes, at) => bytes[at] !== 0, { kind: layout.AS_BOOLEAN });
}

function literal(
  read: (bytes: Buffer, start: number, end: number) => number | bigint | boolean,
  bulk: ValueType["bulk"],
): ValueType {
  return { sort: "literal", spell: (bytes, start, end) => String(read(bytes, start, end)), bulk };
}

function wholeAt(bytes: Buffer, start: number, end: number): bigint {
  return end - start === 4 ? BigInt(bytes.readInt32LE(start)) : bytes.readBigInt64LE(start);
}

function wholeType(type: "INT32" | "INT64", isSigned: boolean): ValueType {
  if (isSigned) return literal(wholeAt, { kind: layout.AS_SIGNED });
  const read = (bytes: Buffer, at: number) => (type === "INT32" ? bytes.readUInt32LE(at) : bytes.readBigUInt64LE(at));
  return literal(read, { kind: layout.AS_UNSIGNED });
}

/** Gives the values if the number of 4 or 8 bytes at this place in each is at least `least`, and below `limit`. */
function ifWithin(values: Values, least: number, limit: number, size = values.width, offset = 0): Values | undefined {
  const { bytes, count, width } = values;
  const view = new DataView(bytes.buffer, bytes.byteOffset, bytes.length);
  for (let at = offset; at < count * width; at += width) {
    const number =
      size === 4 ? view.getInt32(at, true) : view.getInt32(at + 4, true) * 2 ** 32 + view.getUint32(at, true);
    // A large number is rounded, perhaps up to the least.
    if (number >= limit || number < least || (number === least && least < 0)) return undefined;
  }
  return values;
}

function halvesAsDoubles(values: Values): Values {
  const known = (knownHalves ??= new Float64Array(1 << 16));
  const doubles = new Float64Array(values.count);
  for (let index = 0; index < doubles.length; index++) {
    const bits = values.bytes.readUInt16LE(startOf(values, index));
    doubles[index] = known[bits] ||= halfOf(bits);
  }
  return { bytes: Buffer.from(doubles.buffer), count: values.count, width: 8 };
}

/** The kernel takes a text by its bounds. */
function withBounds(values: Values): Values {
  if (values.bounds) return values;
  return { ...values, bounds: new Int32Array(values.count * 2).map((_, at) => ((at + 1) >> 1) * values.width) };
}

/** The double with the shortest decimal that reads back as this 16-bit float. */
function halfOf(bits: number): number {
  const sizeOf = (code: number) => (code < 1024 ? code : 1024 + (code % 1024)) * 2 ** (Math.max(code >> 10, 1) - 25);
  const [code, sign] = [bits & 0x7fff, bits > 0x7fff ? -1 : 1];
  if (code === 0 || code >= 0x7c00) return code > 0x7c00 ? NaN : code && sign * Infinity;
  const size = sizeOf(code);
  const [least, most] = [(size + sizeOf(code - 1)) / 2, (size + sizeOf(code + 1)) / 2];
  const readsBack = (one: number) => (code % 2 === 0 ? one >= least && one <= most : one > least && one < most);
  for (let places = -Math.floor(Math.log10(size)); ; places++) {
    const scaled = size * 10 ** places;
    const nearest = Math.round(scaled) - Number(scaled % 2 === 0.5);
    const found = [nearest, nearest + 1].map((digits) => Number(`${digits}e${-places}`)).find(readsBack);
    if (found !== undefined) return sign * found;
  }
}

/** It keeps the zeros of its scale, as `21.50`. */
function decimalType(scale: number, isWhole: boolean): ValueType {
  check(isCount(scale) && scale <= MOST_DECIMAL_DIGITS, "a decimal has a wrong scale");
  const bigEndianAt = (bytes: Buffer, start: number, end: number) => {
    check(end - start <= MOST_DECIMAL_DIGITS, "a decimal is too long");
    return BigInt.asIntN((end - start) * 8, BigInt(`0x0${bytes.toString("hex", start, end)}`));
  };
  return {
    sort: "literal",
    spell(bytes, start, end) {
      const units = (isWhole ? wholeAt : bigEndianAt)(bytes, start, end);
      if (scale === 0) return String(units);
      const digits = String(units < 0n ? -units : units).padStart(scale + 1, "0");
      return `${units < 0n ? "-" : ""}${digits.slice(0, -scale)}.${digits.slice(-scale)}`;
    },
    bulk: {
      kind: isWhole ? layout.AS_DECIMAL : layout.AS_LONG_DECIMAL,
      scale,
      prepare: (values) => (scale <= layout.MOST_PLACES && values.width <= MOST_LONG_BYTES ? values : undefined),
    },
  };
}

function timestampType(rate: number, isInstant: boolean): ValueType {
  const prepare = (values: Values) => ifWithin(values, SECONDS_AT_YEAR_0 * rate, SECONDS_AT_YEAR_10000 * rate);
  return {
    sort: "date",
    spell: (bytes, at) => spellMoment(bytes.readBigInt64LE(at) * BigInt(1e9 / rate)) + (isInstant ? "Z" : ""),
    bulk: { kind: isInstant ? layout.AS_INSTANT : layout.AS_LOCAL_TIME, scale: rate, prepare },
  };
}

function timeType(rate: number): ValueType {
  return {
    sort: "date",
    spell(bytes, start, end) {
      const nanoseconds = wholeAt(bytes, start, end) * BigInt(1e9 / rate);
      check(nanoseconds >= 0n && nanoseconds <= NANOSECONDS_IN_DAY, "a time lies outside the day");
      return nanoseconds === NANOSECONDS_IN_DAY ? "24:00:00" : spellTimeOfDay(nanoseconds);
    },
    bulk: { kind: layout.AS_TIME_OF_DAY, scale: rate, prepare: (values) => ifWithin(values, 0, SECONDS_IN_DAY * rate) },
  };
}

function spellMoment(nanoseconds: bigint): string {
  const inDay = ((nanoseconds % NANOSECONDS_IN_DAY) + NANOSECONDS_IN_DAY) % NANOSECONDS_IN_DAY;
  return `${spellDay(Number((nanoseconds - inDay) / NANOSECONDS_IN_DAY))}T${spellTimeOfDay(inDay)}`;
}

function spellTimeOfDay(nanoseconds: bigint): string {
  return formatIso(nanoseconds, undefined).slice("1970-01-01T".length);
}

/** The calendar repeats, which takes it past the years that a Date can hold. */
function spellDay(days: number): string {
  const eras = Math.floor(days / DAYS_IN_400_YEARS);
  const date = new Date((days - eras * DAYS_IN_400_YEARS) * 86_400_000).toISOString();
  const year = Number(date.slice(0, 4)) + eras * 400;
  const sign = year < 0 ? "-" : year > 9999 ? "+" : "";
  return sign + String(Math.abs(year)).padStart(sign ? 6 : 4, "0") + date.slice(4, 10);
}
