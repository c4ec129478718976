import { memory } from "../../core/rows/arena.js";
import { leavesOf, NO_CELL } from "../../core/rows/fields.js";
import { type JsonTree, parseTree, spellTree } from "../../core/rows/json-tree.js";
import { cellEnd, cellStart, lineOf, schemaIdOf, spellingOf, spellingsOf, statusOf } from "../../core/rows/row.js";
import type { Schema } from "../../core/rows/schema.js";
import { SchemaCache } from "../../core/rows/schemas.js";
import type { RowStore } from "../../core/rows/store.js";
import { numberIn, plainNumberAt, unquote } from "../../core/rows/values.js";
import type { Instant } from "../../core/time/instant.js";
import { blendTrees, interpolate, shareBetween } from "../align/rules/linear.js";

/** Makes the rows of one port that lie between two of its own. */
export class Interpolator {
  /** The cells that may be interpolated, by the id of their field. */
  private readonly cells: SchemaCache<Map<string, number>>;

  constructor(
    private readonly store: RowStore,
    valuesOf: (schema: Schema) => Parameters<typeof leavesOf>[0],
  ) {
    const { schemas } = store;
    this.cells = new SchemaCache(schemas, (id) => {
      const leaves = leavesOf(valuesOf(schemas.get(id))).filter(({ cell }) => cell !== NO_CELL);
      return new Map(leaves.map((leaf) => [leaf.id, leaf.cell]));
    });
  }

  /** A copy of the earlier row, with the numbers that both rows have moved towards the later one's. */
  between(earlier: number, later: number, time: Instant): number {
    const schema = this.store.schemas.of(earlier);
    const share = shareBetween(time, memory.times, earlier, later);
    const laterCells = this.cells.get(schemaIdOf(later));
    const ownCells = this.cells.get(schema.id);
    const spellings = new Array<string | undefined>(schema.cells);
    let isAscii = true;
    for (const [id, cell] of ownCells) {
      const laterCell = laterCells === ownCells ? cell : laterCells.get(id);
      const from = plainNumberAt(cellStart(earlier, cell), cellEnd(earlier, cell));
      const to = laterCell === undefined ? NaN : plainNumberAt(cellStart(later, laterCell), cellEnd(later, laterCell));
      const plain = interpolate(from, to, share);
      if (!Number.isNaN(plain)) spellings[cell] = String(plain);
      else {
        const own = spellingOf(earlier, cell);
        const blended = blendCells(
          own,
          laterCell === undefined ? "" : spellingOf(later, laterCell),
          share,
          schema.isJson,
        );
        if (blended === own) continue;
        spellings[cell] = blended;
        isAscii &&= !/[^\0-\x7f]/.test(blended);
      }
    }
    return isAscii ? this.store.derive(earlier, spellings) : this.rebuild(earlier, spellings);
  }

  private rebuild(row: number, spellings: readonly (string | undefined)[]): number {
    const schema = this.store.schemas.of(row);
    const cells = spellingsOf(row, schema.cells).map((own, cell) => spellings[cell] ?? own);
    const built = this.store.build(schema, { line: lineOf(row), status: statusOf(row), cells });
    memory.times.copyWithin(built, row, row + 2);
    return built;
  }
}

function blendCells(from: string, to: string, share: number, isJson: boolean): string {
  const [earlier, later] = [from, to].map((cell) => (isJson ? cell : unquote(cell, false)));
  if (!earlier.startsWith("[")) return blendScalars(from, to, share, isJson);
  const tree = parseTree(earlier);
  if (!tree) return from;
  let hasNumbers = false as boolean;
  const blendElements = (one: unknown, other: unknown = "") => {
    hasNumbers ||= numberIn(one as string) !== undefined;
    return typeof other === "string" ? blendScalars(one as string, other, share, true) : one;
  };
  const text = spellTree(blendTrees(tree, parseTree(later), blendElements) as JsonTree);
  // What has no number to interpolate keeps its spaces.
  if (!hasNumbers) return from;
  return isJson || !/[",]/.test(text) ? text : `"${text.replaceAll('"', '""')}"`;
}

function blendScalars(from: string, to: string, share: number, isJson: boolean): string {
  // Zeros in front mark a code, not a quantity.
  const [first, second] = [from, to].map((text) => (/^[+-]?0\d/.test(text) ? undefined : numberIn(text.trim())));
  if (first === undefined) return from;
  if (second === undefined) return to !== "" && to !== "null" ? from : isJson ? "null" : "";
  // A double would alter a long whole number that stays as it is.
  if (from === to && /^-?\d{16,}$/.test(from)) return from;
  const value = interpolate(first, second, share);
  if (Number.isFinite(value)) return String(value);
  return Number.isFinite(first) && (!isJson || /^(NaN|-?Infinity)$/.test(to)) ? to : from;
}
