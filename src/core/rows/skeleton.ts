// A skeleton, as a string with one character for each of its bytes.
import { type Field, NO_CELL, UNNAMED } from "./fields.js";
import { SKELETON_END, SKELETON_HIDDEN, SKELETON_KEY, SKELETON_VALUE } from "./layout.js";

const HIDDEN = String.fromCharCode(SKELETON_HIDDEN);
const KEY = String.fromCharCode(SKELETON_KEY);
const VALUE = String.fromCharCode(SKELETON_VALUE);
const END = String.fromCharCode(SKELETON_END);
const MARK = new RegExp(`[${KEY}${VALUE}]`, "g");
const QUOTE = 0x22;
const BACKSLASH = 0x5c;
const OPEN_BRACE = 0x7b;
const CLOSE_BRACE = 0x7d;

export const EMPTY_SKELETON = `{}${END}`;

/** A key in a union of records. */
export interface UnionMember {
  /** As JSON spells it, in quotes. */
  key: string;
  /** A member that is named has a bit of its own, and any other has 0. */
  bit: number;
  members: UnionMember[] | undefined;
}

/** The skeleton that a row's record has by itself, and the cells of the row that have its values. */
export interface OwnShape {
  skeleton: string;
  valueCells: number[];
}

export function parseSkeleton(skeleton: string): { fields: Field[]; cells: number; depth: number } {
  const fields: Field[] = [];
  const open = [fields];
  let cells = 0;
  let depth = 1;
  let key: Field["key"] = "";
  let name = "";
  for (let at = 1; at < skeleton.length; at++) {
    const code = skeleton.charCodeAt(at);
    if (code === CLOSE_BRACE) open.pop();
    else if (code === SKELETON_HIDDEN) cells++;
    else if (code === SKELETON_KEY) {
      key = cells++;
      name = UNNAMED;
    } else if (code === QUOTE) {
      const start = at;
      let isPlain = true;
      for (let next; ++at < skeleton.length && (next = skeleton.charCodeAt(at)) !== QUOTE;) {
        if (next === BACKSLASH) at++;
        if (next === BACKSLASH || next > 0x7f) isPlain = false;
      }
      key = isPlain ? skeleton.slice(start, at + 1) : decode(skeleton.slice(start, at + 1));
      name = isPlain ? skeleton.slice(start + 1, at) : (JSON.parse(key) as string);
    } else if (code === OPEN_BRACE || code === SKELETON_VALUE) {
      const children = code === OPEN_BRACE ? [] : undefined;
      open[open.length - 1].push({ name, key, cell: children ? NO_CELL : cells++, children });
      if (children) depth = Math.max(depth, open.push(children));
    }
  }
  return { fields, cells, depth };
}

/** That of a record with these keys and no nesting. */
export function flatSkeleton(names: readonly string[]): string {
  const members = names.map((name) => `${encode(JSON.stringify(name))}:${VALUE}`);
  return `{${members.join(",")}}${END}`;
}

/** That of a union's variant. The named members that it lacks keep their cells, so that all variants have the same. */
export function unionSkeleton(members: readonly UnionMember[], bits: number): string {
  const spell = ({ bit, key, members: inner }: UnionMember, isHidden: boolean): string => {
    const hides = isHidden || (bit & ~bits) !== 0;
    const value = inner?.map((member) => spell(member, hides)).join("");
    return hides ? (value ?? HIDDEN) : `${encode(key)}:${value === undefined ? VALUE : `{${value}}`}`;
  };
  return `{${HIDDEN}${members.map((member) => spell(member, false)).join("")}}${END}`;
}

export function isUnionSkeleton(skeleton: string): boolean {
  return skeleton[1] === HIDDEN;
}

/** With more values at the end of a skeleton that has some. */
export function extendedSkeleton(skeleton: string, names: readonly string[]): string {
  return `${skeleton.slice(0, skeleton.lastIndexOf("}"))},${flatSkeleton(names).slice(1)}`;
}

/** The record that has these cells. */
export function fillSkeleton(skeleton: string, values: readonly string[]): string {
  return skeleton
    .slice(0, -1)
    .split(MARK)
    .map((part, index) => decode(part) + (values[index] ?? ""))
    .join("");
}

export function keyCellsOf(skeleton: string): number[] {
  if (!skeleton.includes(KEY)) return [];
  return [...skeleton.matchAll(MARK)].flatMap(([mark], cell) => (mark === KEY ? cell : []));
}

/** The skeleton with a record's keys in place of their marks. */
export function withKeysOf(skeleton: string, keyIn: (cell: number) => string): OwnShape {
  const valueCells: number[] = [];
  let cell = -1;
  const filled = skeleton.replace(MARK, (mark) => {
    cell++;
    if (mark === KEY) return encode(keyIn(cell));
    valueCells.push(cell);
    return mark;
  });
  return { skeleton: filled, valueCells };
}

function encode(text: string): string {
  return Buffer.from(text).toString("latin1");
}

function decode(bytes: string): string {
  return /[\x80-\xff]/.test(bytes) ? Buffer.from(bytes, "latin1").toString() : bytes;
}
