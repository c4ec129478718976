// Decodes the messages of ROS 1, which are their fields end to end, and of ROS 2, whose CDR also aligns each to its size.
import { remembered } from "../../../core/remembered.js";
import { count } from "../../../core/words.js";
import { type Fixed, NUMBERS } from "../numbers.js";
import { type Cursor, Malformed, MOST_DEPTH, type Spell } from "./cursor.js";
import {
  CLOSE_LIST,
  CLOSE_OBJECT,
  COMMA,
  keyOf,
  nameAtTop,
  OPEN_LIST,
  OPEN_OBJECT,
  spellBase64,
  spellBoolean,
  spellString,
} from "./json-text.js";
import type { RosField, RosSchema } from "./ros-schema.js";

interface Codec {
  spell: Spell;
  skip: (cursor: Cursor) => void;
  /** No value takes fewer bytes. A scalar takes just so many. */
  leastBytes: number;
  isScalar?: boolean;
}

const BOOL: Fixed = {
  size: 1,
  spell: (text, view, at) => {
    spellBoolean(text, view.getUint8(at) !== 0);
  },
};
const SCALARS = new Map(Object.entries({ ...NUMBERS, bool: BOOL }));
const CDR_HEADER_BYTES = 4;
const MOST_CDR_PADDING = 3;

/** It spells the fields of a message, each after a comma. */
export function rosDecoder(schema: RosSchema, isCdr: boolean, isWanted: (name: string) => boolean): Spell {
  const codecs = new RosCodecs(schema, isCdr);
  const fields = schema.fieldsOf(schema.root);
  const names = fields.map(({ name }) => name);
  const members = fields.map((field) => {
    const name = nameAtTop(field.name, names);
    return { ...codecs.ofField(field, schema.root, 0), key: isWanted(name) ? keyOf(name, false) : undefined };
  });
  const mostLeft = isCdr ? MOST_CDR_PADDING + Number(fields.length === 0) : 0;
  return (cursor, text) => {
    if (isCdr) readCdrHeader(cursor);
    else cursor.isLittleEndian = true;
    for (const { key, skip, spell } of members) {
      if (key) {
        text.phrase(key);
        spell(cursor, text);
      } else skip(cursor);
    }
    if (cursor.left > mostLeft) throw new Malformed(`it has ${count(cursor.left, "byte")} more than its schema says`);
  };
}

function readCdrHeader(cursor: Cursor): void {
  const kind = cursor.view.getUint16(cursor.take(CDR_HEADER_BYTES));
  if (kind > 1) throw new Malformed("it is not in plain CDR");
  cursor.isLittleEndian = kind === 1;
  cursor.origin = cursor.at;
}

class RosCodecs {
  private readonly structs = new Map<string, Codec>();

  constructor(
    private readonly schema: RosSchema,
    private readonly isCdr: boolean,
  ) {}

  ofField(field: RosField, owner: string, depth: number): Codec {
    const { length } = field;
    const isUnsignedByte = field.type === "char" || (field.type === "byte" && this.isCdr);
    const type = isUnsignedByte ? "uint8" : field.type === "byte" ? "int8" : field.type;
    const one = this.ofType(type, owner, depth);
    if (length === undefined) return one;
    const array = this.array(one, length);
    return type === "uint8" ? { ...array, spell: this.base64(length) } : array;
  }

  private ofType(type: string, owner: string, depth: number): Codec {
    const scalar = SCALARS.get(type);
    if (scalar) return this.scalar(scalar);
    if (type === "string") return this.string();
    if (type === "wstring") throw new Malformed("it has a wstring, which each middleware writes in its own way");
    if (depth > MOST_DEPTH) throw new Malformed(`its schema nests more than ${MOST_DEPTH} deep`);
    const name = this.schema.resolve(type, owner);
    return remembered(this.structs, name, () => this.struct(name, depth + 1));
  }

  private scalar({ size, spell }: Fixed): Codec {
    const alignment = this.isCdr ? size : 1;
    return {
      spell: (cursor, text) => {
        spell(text, cursor.view, cursor.takeAligned(size, alignment), cursor.isLittleEndian);
      },
      skip: (cursor) => cursor.takeAligned(size, alignment),
      leastBytes: size,
      isScalar: true,
    };
  }

  private lengthReader(length: number | "counted"): (cursor: Cursor) => number {
    if (length !== "counted") return () => length;
    const alignment = this.isCdr ? 4 : 1;
    return (cursor) => cursor.view.getUint32(cursor.takeAligned(4, alignment), cursor.isLittleEndian);
  }

  private string(): Codec {
    const { isCdr } = this;
    const lengthAt = this.lengthReader("counted");
    return {
      spell: (cursor, text) => {
        const start = cursor.take(lengthAt(cursor));
        const endsInZero = isCdr && cursor.at > start && cursor.bytes[cursor.at - 1] === 0;
        spellString(cursor, text, start, endsInZero ? cursor.at - 1 : cursor.at);
      },
      skip: (cursor) => cursor.take(lengthAt(cursor)),
      leastBytes: 4,
    };
  }

  private base64(length: number | "counted"): Spell {
    const lengthAt = this.lengthReader(length);
    return (cursor, text) => {
      spellBase64(cursor, text, cursor.take(lengthAt(cursor)), cursor.at);
    };
  }

  private array({ isScalar, leastBytes, skip, spell }: Codec, length: number | "counted"): Codec {
    const lengthAt = this.lengthReader(length);
    const alignment = this.isCdr ? leastBytes : 1;
    return {
      spell: (cursor, text) => {
        const items = lengthAt(cursor);
        if (leastBytes === 0) cursor.checkRoom(text, items);
        text.byte(OPEN_LIST);
        for (let index = 0; index < items; index++) {
          if (index > 0) text.byte(COMMA);
          spell(cursor, text);
          cursor.checkRoom(text);
        }
        text.byte(CLOSE_LIST);
      },
      skip: (cursor) => {
        const items = lengthAt(cursor);
        if (items === 0 || leastBytes === 0) return;
        if (isScalar) cursor.takeAligned(items * leastBytes, alignment);
        else for (let index = 0; index < items; index++) skip(cursor);
      },
      leastBytes: length === "counted" ? 4 : length * leastBytes,
    };
  }

  private struct(type: string, depth: number): Codec {
    const members = this.schema
      .fieldsOf(type)
      .map((field, index) => ({ ...this.ofField(field, type, depth), key: keyOf(field.name, index === 0) }));
    // ROS 2 gives a type without fields one byte.
    const filler = this.isCdr && members.length === 0 ? 1 : 0;
    const filled = members.filter(({ leastBytes }) => leastBytes > 0);
    return {
      spell: (cursor, text) => {
        cursor.take(filler);
        cursor.checkRoom(text);
        text.byte(OPEN_OBJECT);
        for (const { key, spell } of members) {
          text.phrase(key);
          spell(cursor, text);
        }
        text.byte(CLOSE_OBJECT);
      },
      skip: (cursor) => {
        cursor.take(filler);
        for (const { skip } of filled) skip(cursor);
      },
      leastBytes: filled.reduce((sum, { leastBytes }) => sum + leastBytes, filler),
    };
  }
}
