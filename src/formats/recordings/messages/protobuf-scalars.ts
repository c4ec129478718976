// Spells the values of protobuf that are not messages.
import { shortenFloat } from "../floats.js";
import { type Fixed, NUMBERS } from "../numbers.js";
import type { TextWriter } from "../text-writer.js";
import { type Cursor, Malformed, type Spell } from "./cursor.js";
import { spellBase64, spellBoolean, spellString } from "./json-text.js";
import type { ProtobufField } from "./protobuf-schema.js";
import { FIXED_32, FIXED_64, readVarint, SIZED, VARINT, varint } from "./protobuf-wire.js";

export interface Scalar {
  wire: number;
  spell: Spell;
  /** The JSON of a field that a message leaves out. */
  absent: string;
}

function ofVarint(spell: (text: TextWriter, high: number, low: number) => void): Omit<Scalar, "absent"> {
  return {
    wire: VARINT,
    spell: (cursor, text) => {
      readVarint(cursor);
      spell(text, varint.high, varint.low);
    },
  };
}

function ofFixed({ size, spell }: Fixed): Omit<Scalar, "absent"> {
  return {
    wire: size === 4 ? FIXED_32 : FIXED_64,
    spell: (cursor, text) => {
      spell(text, cursor.view, cursor.take(size), true);
    },
  };
}

function ofSized(
  spell: (cursor: Cursor, text: TextWriter, start: number, end: number) => void,
): Omit<Scalar, "absent"> {
  return {
    wire: SIZED,
    spell: (cursor, text) => {
      spell(cursor, text, cursor.at, cursor.end);
    },
  };
}

const SCALARS = new Map(
  Object.entries({
    bool: ofVarint((text, high, low) => {
      spellBoolean(text, high + low > 0);
    }),
    int32: ofVarint((text, _, low) => {
      text.number(low | 0);
    }),
    uint32: ofVarint((text, _, low) => {
      text.number(low);
    }),
    sint32: ofVarint((text, _, low) => {
      text.number((low >>> 1) ^ -(low & 1));
    }),
    int64: ofVarint((text, high, low) => {
      text.int64(high | 0, low);
    }),
    uint64: ofVarint((text, high, low) => {
      text.int64(high, low);
    }),
    sint64: ofVarint((text, high, low) => {
      text.int64((high >>> 1) ^ -(low & 1), (((low >>> 1) | (high << 31)) ^ -(low & 1)) >>> 0);
    }),
    fixed32: ofFixed(NUMBERS.uint32),
    sfixed32: ofFixed(NUMBERS.int32),
    float: ofFixed(NUMBERS.float32),
    fixed64: ofFixed(NUMBERS.uint64),
    sfixed64: ofFixed(NUMBERS.int64),
    double: ofFixed(NUMBERS.float64),
    string: ofSized(spellString),
    bytes: ofSized(spellBase64),
  }),
);
const ESCAPES: Partial<Record<string, string>> = { n: "\n", r: "\r", t: "\t" };

export function scalarOf(field: ProtobufField): Scalar {
  const scalar = SCALARS.get(field.type);
  if (!scalar) throw new Malformed(`its schema has a field of the type ${field.type}`);
  return { ...scalar, absent: defaultOf(field) };
}

/** A number that has no name stays one. Of the names that share a number, the first is used. */
export function enumOf({ preset }: ProtobufField, values: readonly [string, number][]): Scalar {
  const names = new Map(values.map(([name, number]) => [number, Buffer.from(JSON.stringify(name))] as const).reverse());
  const scalar = ofVarint((text, _, low) => {
    const name = names.get(low | 0);
    if (name) text.bytes(name);
    else text.number(low | 0);
  });
  return { ...scalar, absent: JSON.stringify(preset ?? values.at(0)?.[0] ?? 0) };
}

function defaultOf({ preset = "", type }: ProtobufField): string {
  if (type === "string") return JSON.stringify(preset);
  if (type === "bool") return String(preset === "true");
  if (type === "bytes") {
    const unescaped = preset.replace(/\\([0-7]{1,3}|.)/g, (_, code: string) =>
      /^[0-7]/.test(code) ? String.fromCharCode(parseInt(code, 8)) : (ESCAPES[code] ?? code),
    );
    return `"${Buffer.from(unescaped, "latin1").toString("base64")}"`;
  }
  if (type !== "float" && type !== "double") return /^-?\d+$/.test(preset) ? preset : "0";
  const number = Number(preset.replace("inf", "Infinity"));
  return String(type === "float" ? shortenFloat(Math.fround(number)) : number);
}
