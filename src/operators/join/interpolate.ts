import { PortType } from "../../core/messages/port-type.js";
import { type Field, leavesOf, NO_CELL } from "../../core/rows/fields.js";
import { type JsonTree, parseTree, spellTree } from "../../core/rows/json-tree.js";
import type { Schema } from "../../core/rows/schema.js";
import { SchemaCache } from "../../core/rows/schemas.js";
import type { RowStore } from "../../core/rows/store.js";
import { numberIn } from "../../core/rows/values.js";
import { valueFieldsOf } from "../../inputs/ports/projection.js";
import { blendTrees, interpolate } from "../align/rules/linear.js";
import type { OperatorContext } from "../definition.js";
import type { Interpolate } from "./join.js";

interface CellOf {
  schema: Schema;
  row: number;
  cell: number;
}

export function interpolatorOf({ mapper, plan, ports, store }: OperatorContext): Interpolate {
  const interpolators = ports.map(({ type }, port) => {
    if (type === PortType.BOOLEAN || type === PortType.VECTOR_BOOLEAN) return undefined;
    return new Interpolator(store, (schema) => valueFieldsOf(plan, schema, mapper.projectionOf(port, schema)));
  });
  return (port, earlier, later, share) => interpolators[port]?.between(earlier, later, share) ?? earlier;
}

/** Makes the rows of one port that lie between two of its own. */
class Interpolator {
  /** The cells that may be interpolated, by the id of their field. */
  private readonly cells: SchemaCache<Map<string, number>>;

  constructor(
    private readonly store: RowStore,
    valuesOf: (schema: Schema) => Field[],
  ) {
    const { schemas } = store;
    this.cells = new SchemaCache(schemas, (id) => {
      const leaves = leavesOf(valuesOf(schemas.get(id))).filter(({ cell }) => cell !== NO_CELL);
      return new Map(leaves.map((leaf) => [leaf.id, leaf.cell]));
    });
  }

  /** A copy of the earlier row, with the numbers that both rows have moved towards the later one's. */
  between(earlier: number, later: number, share: number): number {
    const { arena, schemas } = this.store;
    const schema = schemas.of(earlier);
    const laterCells = this.cells.get(arena.schemaIdOf(later));
    const ownCells = this.cells.get(schema.id);
    const spellings = new Array<string | undefined>(schema.cells);
    for (const [id, cell] of ownCells) {
      const laterCell = laterCells === ownCells ? cell : laterCells.get(id);
      const to = laterCell === undefined ? NaN : arena.plainNumberOf(later, laterCell);
      const plain = interpolate(arena.plainNumberOf(earlier, cell), to, share);
      if (!Number.isNaN(plain)) spellings[cell] = String(plain);
      else {
        const other = laterCell === undefined ? undefined : { schema: schemas.of(later), row: later, cell: laterCell };
        spellings[cell] = blendCells({ schema, row: earlier, cell }, other, share);
      }
    }
    return this.store.derive(earlier, spellings);
  }
}

function blendCells(from: CellOf, to: CellOf | undefined, share: number): string | undefined {
  const { arena, codec } = from.schema;
  const array = codec.arrayTextOf(from.row, from.cell);
  if (array === undefined) {
    const later = to && !to.schema.codec.isEmpty(to.row, to.cell) ? arena.spellingOf(to.row, to.cell) : "";
    const blended = blendScalars(arena.spellingOf(from.row, from.cell), later, share, codec.isTyped);
    return blended === "" ? codec.empty : blended;
  }
  const tree = parseTree(array);
  let hasNumbers = false as boolean;
  const blendElements = (one: unknown, other: unknown = "") => {
    hasNumbers ||= numberIn(one as string) !== undefined;
    return typeof other === "string"
      ? blendScalars(one as string, other === "null" ? "" : other, share, true) || "null"
      : one;
  };
  const blended =
    tree && blendTrees(tree, parseTree(to?.schema.codec.arrayTextOf(to.row, to.cell) ?? ""), blendElements);
  // What has no number to interpolate keeps its spaces.
  return hasNumbers ? codec.spellArray(spellTree(blended as JsonTree)) : undefined;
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
