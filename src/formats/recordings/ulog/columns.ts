// From the formats that a ULog defines to the columns of one of them.

import { isUtf8 } from "node:buffer";
import { quoted } from "../../../core/words.js";
import { type Fixed, NUMBERS, type SpellFixed } from "../numbers.js";

export interface UlogColumn {
  name: string;
  offset: number;
  spell: SpellFixed;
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

const { float32, float64, ...WHOLES } = NUMBERS;
const TYPES = new Map<string, Fixed>([
  ...Object.entries(WHOLES).map(([name, type]) => [`${name}_t`, type] as const),
  ...Object.entries({ bool: NUMBERS.uint8, float: float32, double: float64 }),
]);

/** `formats` has each format's fields, as in `uint64_t timestamp;float[3] x;`. Gives the cause if there can be no layout. */
export function layoutOf(formats: ReadonlyMap<string, string>, name: string): UlogLayout | string {
  const layout: UlogLayout = { columns: [], leastBytes: 0, mostBytes: 0 };
  let steps = 0;
  const add = (column: string, bytes: number, spell: SpellFixed) => {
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
        if (known) add(column, known.size, known.spell);
      }
      if (layout.mostBytes > MOST_BYTES || ++steps > MOST_BYTES * 2)
        return "it has more fields than a message can hold";
    }
    return undefined;
  };
  return addFormat(name, "", 0) ?? (layout.columns.length > 0 ? layout : "there is no field");
}

/** It ends at a zero, if it does not fill its room. */
function spellText(length: number): SpellFixed {
  return (text, view, at) => {
    const room = Buffer.from(view.buffer, view.byteOffset + at, length);
    const bytes = room.subarray(0, room.includes(0) ? room.indexOf(0) : length);
    text.cell(bytes.toString(isUtf8(bytes) ? "utf8" : "latin1"));
  };
}
