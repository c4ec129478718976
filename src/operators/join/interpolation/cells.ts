// The numbers in a cell, and its spelling once they are interpolated.
import { type JsonTree, parseTree, spellTree } from "../../../core/rows/json-tree.js";
import type { Schema } from "../../../core/rows/schema.js";
import { numberIn } from "../../../core/rows/values.js";
import { blendTrees, interpolate, visitTree } from "../../align/rules/linear.js";
import { KEPT, type Parts } from "./methods.js";

export interface CellOf {
  schema: Schema;
  row: number;
  cell: number;
}

/** What `--interpolate` has made of the parts of the cell at this path. */
export interface Overrides {
  path: string;
  results: Parts;
}

export function addParts(parts: Parts, path: string, { cell, row, schema: { arena, codec } }: CellOf): void {
  const plain = arena.plainNumberOf(row, cell);
  const array = Number.isNaN(plain) ? codec.arrayTextOf(row, cell) : undefined;
  const tree = array && parseTree(array);
  const partOf = (spelling: string, empty: string) => (spelling === empty ? null : (numberIn(spelling) ?? KEPT));
  if (tree) visitTree(tree, { path, nameOf }, (part, at) => parts.set(at, partOf(part as string, "null")));
  else parts.set(path, Number.isNaN(plain) ? partOf(arena.spellingOf(row, cell).trim(), codec.empty) : plain);
}

/** Nothing if the cell stays as it is. */
export function blendCells(from: CellOf, to: CellOf | undefined, share: number, own?: Overrides): string | undefined {
  const { arena, codec } = from.schema;
  const result = own?.results.get(own.path);
  if (result !== undefined) return result === KEPT ? undefined : spellResult(result, codec.empty);
  const array = codec.arrayTextOf(from.row, from.cell);
  if (array === undefined) {
    const later = to && !to.schema.codec.isEmpty(to.row, to.cell) ? arena.spellingOf(to.row, to.cell) : "";
    const blended = blendScalars(arena.spellingOf(from.row, from.cell), later, share, codec.isTyped);
    return blended === "" ? codec.empty : blended;
  }
  const blended = blendArrays(array, to?.schema.codec.arrayTextOf(to.row, to.cell) ?? "", share, own);
  return blended && codec.spellArray(blended);
}

function blendArrays(from: string, to: string, share: number, own: Overrides | undefined): string | undefined {
  const tree = parseTree(from);
  let hasNumbers = false as boolean;
  const blendElements = (one: unknown, other: unknown = "", path = "") => {
    const result = own?.results.get(path);
    if (result === KEPT) return one;
    hasNumbers ||= numberIn(one as string) !== undefined;
    if (result !== undefined) return spellResult(result, "null");
    return typeof other === "string"
      ? blendScalars(one as string, other === "null" ? "" : other, share, true) || "null"
      : one;
  };
  const blended = tree && blendTrees(tree, parseTree(to), blendElements, own && { path: own.path, nameOf });
  // What has no number to interpolate keeps its spaces.
  return hasNumbers ? spellTree(blended as JsonTree) : undefined;
}

function spellResult(result: number | null, empty: string): string {
  return Number.isFinite(result) ? String(result) : empty;
}

/** The keys of a parsed tree are still spelt as JSON. */
function nameOf(key: string): string {
  return key.startsWith('"') ? (JSON.parse(key) as string) : key;
}

/** An empty text stands for no value. In typed cells, what is not finite has only some spellings. */
function blendScalars(from: string, to: string, share: number, isTyped: boolean): string {
  // Zeros in front mark a code, not a quantity.
  const [first, second] = [from, to].map((text) => (/^[+-]?0\d/.test(text) ? undefined : numberIn(text.trim())));
  if (first === undefined) return from;
  if (second === undefined) return to === "" ? to : from;
  // A double would alter a long whole number that stays as it is.
  if (from === to && /^-?\d{16,}$/.test(from)) return from;
  const value = interpolate(first, second, share);
  if (Number.isFinite(value)) return String(value);
  return Number.isFinite(first) && (!isTyped || /^(NaN|-?Infinity)$/.test(to)) ? to : from;
}
