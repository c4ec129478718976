// What the values of each logical type mean, and how they are spelt.
import type { SchemaElement } from "hyparquet";
import * as layout from "../../../core/rows/column-layout.js";
import { formatIso } from "../../../core/time/iso.js";
import { shortenFloat } from "../floats.js";
import { type Values, widthOf } from "./encodings.js";
import { check, isCount } from "./fault.js";

export interface ValueType {
  /** JSON has a literal as it is spelt, and the others in quotes. Only a text can need escapes. */
  sort: "literal" | "date" | "word" | "text";
  spell(bytes: Buffer, start: number, end: number): string;
  /** How the kernel can spell the same, from the values as `prepare` gives them. That gives nothing if it cannot. */
  bulk?: { kind: number; rate?: number; prepare?: (values: Values) => Uint8Array | undefined };
}

const RATES: Partial<Record<string, number>> = { MILLIS: 1e3, MICROS: 1e6, NANOS: 1e9 };
const NANOSECONDS_IN_DAY = 86_400_000_000_000n;
const JULIAN_DAY_OF_1970 = 2_440_588;
const [SECONDS_AT_YEAR_0, SECONDS_AT_YEAR_10000] = [-62_167_219_200, 253_402_300_800];
const DAYS_IN_400_YEARS = 146_097;
const MOST_DECIMAL_DIGITS = 1000;

const TEXT: ValueType = { sort: "text", spell: (bytes, start, end) => bytes.toString("utf8", start, end) };
const BYTES: ValueType = { sort: "word", spell: (bytes, start, end) => bytes.toString("base64", start, end) };
const UUID: ValueType = {
  sort: "word",
  spell: (bytes, start, end) => bytes.toString("hex", start, end).replace(/(.{8})(.{4})(.{4})(.{4})/, "$1-$2-$3-$4-"),
};
const DATE: ValueType = { sort: "date", spell: (bytes, at) => spellDay(bytes.readInt32LE(at)) };
const INT96: ValueType = {
  sort: "date",
  spell: (bytes, at) =>
    spellMoment(BigInt(bytes.readInt32LE(at + 8) - JULIAN_DAY_OF_1970) * NANOSECONDS_IN_DAY + bytes.readBigInt64LE(at)),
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
  if (name === "FLOAT16" && widthOf(element) === 2) return floatType((bytes, at) => halfOf(bytes.readUInt16LE(at)));
  if (isArray) return ["STRING", "UTF8", "ENUM", "JSON"].includes(name) ? TEXT : name === "UUID" ? UUID : BYTES;
  if (type === "FLOAT") return floatType((bytes, at) => shortenFloat(bytes.readFloatLE(at)));
  if (type === "DOUBLE") return literal((bytes, at) => bytes.readDoubleLE(at), { kind: layout.AS_DOUBLE });
  return type === "INT96" ? INT96 : literal((bytes, at) => bytes[at] !== 0);
}

function literal(
  read: (bytes: Buffer, start: number, end: number) => number | bigint | boolean,
  bulk?: ValueType["bulk"],
): ValueType {
  return { sort: "literal", spell: (bytes, start, end) => String(read(bytes, start, end)), ...(bulk && { bulk }) };
}

function wholeAt(bytes: Buffer, start: number, end: number): bigint {
  return end - start === 4 ? BigInt(bytes.readInt32LE(start)) : bytes.readBigInt64LE(start);
}

function wholeType(type: "INT32" | "INT64", isSigned: boolean): ValueType {
  if (isSigned) return literal(wholeAt, { kind: type === "INT32" ? layout.AS_INT32 : layout.AS_INT64 });
  if (type === "INT32") return floatType((bytes, at) => bytes.readUInt32LE(at));
  const prepare = (values: Values) => (areWithin(values, 0, Infinity) ? values.bytes : undefined);
  return literal((bytes, at) => bytes.readBigUInt64LE(at), { kind: layout.AS_INT64, prepare });
}

/** Of 64-bit numbers, going by their high halves, so it may say no near the ends. */
function areWithin({ bytes, count }: Values, least: number, most: number): boolean {
  const view = new DataView(bytes.buffer, bytes.byteOffset, bytes.length);
  const [lowest, highest] = [Math.ceil(least / 2 ** 32), Math.floor(most / 2 ** 32) - 1];
  for (let index = 0; index < count; index++) {
    const high = view.getInt32(index * 8 + 4, true);
    if (high < lowest || high > highest) return false;
  }
  return true;
}

function floatType(read: (bytes: Buffer, at: number) => number): ValueType {
  const prepare = ({ bounds, bytes, count, width }: Values) => {
    const doubles = new Float64Array(count);
    for (let index = 0; index < count; index++) doubles[index] = read(bytes, bounds?.[index * 2] ?? index * width);
    return new Uint8Array(doubles.buffer);
  };
  return literal(read, { kind: layout.AS_DOUBLE, prepare });
}

/** The double with the shortest decimal that reads back as this 16-bit float. */
export function halfOf(bits: number): number {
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
  };
}

function timestampType(rate: number, isInstant: boolean): ValueType {
  const prepare = (values: Values) =>
    areWithin(values, SECONDS_AT_YEAR_0 * rate, SECONDS_AT_YEAR_10000 * rate) ? values.bytes : undefined;
  return {
    sort: "date",
    spell: (bytes, at) => spellMoment(bytes.readBigInt64LE(at) * BigInt(1e9 / rate)) + (isInstant ? "Z" : ""),
    bulk: { kind: isInstant ? layout.AS_INSTANT : layout.AS_LOCAL_TIME, rate, prepare },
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
