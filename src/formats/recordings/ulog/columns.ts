// From the formats that a ULog defines to the columns of one of them.

import { isUtf8 } from "node:buffer";
import { quoted } from "../../../core/words.js";
import type { TextWriter } from "../text-writer.js";

type Spell = (text: TextWriter, view: DataView, at: number) => void;

export interface UlogColumn {
  name: string;
  offset: number;
  spell: Spell;
}

export interface UlogLayout {
  columns: UlogColumn[];
  /** A message may leave out the padding at its end. */
  leastBytes: number;
  mostBytes: number;
}

const MOST_BYTES = 0xffff;
const MOST_DEPTH = 32;
const FIELD = /^(\w+)(?:\[(\d+)\])? (\w+)$/;

const whole =
  (read: (view: DataView, at: number) => number): Spell =>
  (text, view, at) => {
    text.number(read(view, at));
  };

const TYPES = new Map<string, [bytes: number, Spell]>([
  ["bool", [1, whole((view, at) => view.getUint8(at))]],
  ["int8_t", [1, whole((view, at) => view.getInt8(at))]],
  ["uint8_t", [1, whole((view, at) => view.getUint8(at))]],
  ["int16_t", [2, whole((view, at) => view.getInt16(at, true))]],
  ["uint16_t", [2, whole((view, at) => view.getUint16(at, true))]],
  ["int32_t", [4, whole((view, at) => view.getInt32(at, true))]],
  ["uint32_t", [4, whole((view, at) => view.getUint32(at, true))]],
  [
    "int64_t",
    [
      8,
      (text, view, at) => {
        text.int64(view.getInt32(at + 4, true), view.getUint32(at, true));
      },
    ],
  ],
  [
    "uint64_t",
    [
      8,
      (text, view, at) => {
        text.int64(view.getUint32(at + 4, true), view.getUint32(at, true));
      },
    ],
  ],
  [
    "float",
    [
      4,
      (text, view, at) => {
        text.float32(view.getFloat32(at, true));
      },
    ],
  ],
  [
    "double",
    [
      8,
      (text, view, at) => {
        text.number(view.getFloat64(at, true));
      },
    ],
  ],
]);

/** `formats` has each format's fields, as in `uint64_t timestamp;float[3] x;`. Gives the cause if there can be no layout. */
export function layoutOf(formats: ReadonlyMap<string, string>, name: string): UlogLayout | string {
  const layout: UlogLayout = { columns: [], leastBytes: 0, mostBytes: 0 };
  let steps = 0;
  const add = (column: string, bytes: number, spell: Spell) => {
    const isPadding = /(^|\.)_padding\d*(\[|$)/.test(column);
    if (!isPadding) layout.columns.push({ name: column, offset: layout.mostBytes, spell });
    layout.mostBytes += bytes;
    if (!isPadding) layout.leastBytes = layout.mostBytes;
  };
  const addFormat = (format: string, prefix: string, depth: number): string | undefined => {
    const fields = formats.get(format)?.split(";").filter(Boolean);
    if (!fields) return `the type ${quoted(format)} is not defined`;
    if (depth > MOST_DEPTH) return `types are nested deeper than the limit of ${MOST_DEPTH} levels`;
    for (const field of fields) {
      const [, type = "", count, own] = (FIELD.exec(field) as (string | undefined)[] | null) ?? [];
      if (!own) return `${quoted(field)} is no field`;
      const length = Number(count ?? 1);
      if (type === "char") add(prefix + own, length, spellText(length));
      for (let index = 0; index < (type === "char" ? 0 : length) && ++steps <= MOST_BYTES * 2; index++) {
        const column = prefix + own + (count === undefined ? "" : `[${index}]`);
        const known = TYPES.get(type);
        const cause = known ? undefined : addFormat(type, `${column}.`, depth + 1);
        if (cause) return cause;
        if (known) add(column, ...known);
      }
      if (layout.mostBytes > MOST_BYTES || ++steps > MOST_BYTES * 2)
        return "it has more fields than a message can hold";
    }
    return undefined;
  };
  return addFormat(name, "", 0) ?? (layout.columns.length > 0 ? layout : "there is no field");
}

/** It ends at a zero, if it does not fill its room. */
function spellText(length: number): Spell {
  return (text, view, at) => {
    const room = Buffer.from(view.buffer, view.byteOffset + at, length);
    const bytes = room.subarray(0, room.includes(0) ? room.indexOf(0) : length);
    text.cell(bytes.toString(isUtf8(bytes) ? "utf8" : "latin1"));
  };
}
