// Makes the rows that lie between two of a port's own.
import { PortType } from "../../../core/messages/port-type.js";
import { leavesOf, NO_CELL } from "../../../core/rows/fields.js";
import { NO_PARTNER, NOT_BLENDED } from "../../../core/rows/making.js";
import { SchemaCache } from "../../../core/rows/schemas.js";
import type { RowStore } from "../../../core/rows/store.js";
import { valueFieldsOf } from "../../../inputs/ports/projection.js";
import type { Alignment } from "../../align/matcher.js";
import { interpolate } from "../../align/rules/linear.js";
import type { OperatorContext } from "../../definition.js";
import type { Interpolation } from "../join.js";
import type { JoinValues } from "../options.js";
import { BatchInterpolation, type PortInterpolator } from "./batches.js";
import { addParts, blendCells } from "./cells.js";
import { FieldCheck } from "./field-check.js";
import { Methods, type Parts } from "./methods.js";
import { pathsOf } from "./requests.js";

/** The cells of a schema that may be interpolated. */
interface Cells {
  byId: Map<string, number>;
  /** The ids of those that `--interpolate` names, in whole or in part. */
  named: Set<string>;
  isChecked: boolean;
}

export function interpolationOf(
  context: OperatorContext<JoinValues>,
  alignment: Alignment,
): { interpolation: Interpolation | undefined; check: FieldCheck } {
  const ports = context.ports.flatMap(({ type }, port) =>
    alignment.ports[port].match !== "linear" || type === PortType.BOOLEAN || type === PortType.VECTOR_BOOLEAN
      ? []
      : port,
  );
  const check = new FieldCheck(context, ports);
  const interpolators = context.ports.map((_, port) =>
    ports.includes(port) ? new Interpolator(context, port, check) : undefined,
  );
  return {
    interpolation: ports.length > 0 ? new BatchInterpolation(context.store, interpolators) : undefined,
    check,
  };
}

class Interpolator implements PortInterpolator {
  private readonly store: RowStore;
  private readonly cells: SchemaCache<Cells>;
  private readonly methods: Methods;

  constructor(
    { mapper, plan, ports, store }: OperatorContext<JoinValues>,
    private readonly port: number,
    private readonly check: FieldCheck,
  ) {
    const { interpolate: requests } = plan.options;
    const scope = ports[port].name;
    this.store = store;
    this.methods = new Methods(requests, scope, (paths) => {
      check.warnOfMisfit(port, paths);
    });
    this.cells = new SchemaCache(store.schemas, (id) => {
      const schema = store.schemas.get(id);
      const leaves = leavesOf(valueFieldsOf(plan, schema, mapper.projectionOf(port, schema)));
      const byId = new Map(leaves.filter(({ cell }) => cell !== NO_CELL).map((leaf) => [leaf.id, leaf.cell]));
      const known = { scope, paths: [...byId.keys()], areCells: true };
      return { byId, named: new Set(requests.flatMap((request) => pathsOf(request, known))), isChecked: false };
    });
  }

  /** A copy of the earlier row, with the numbers that both rows have moved towards the later one's. */
  between(earlier: number, later: number, share: number): number {
    const { arena, schemas } = this.store;
    const schema = schemas.of(earlier);
    const laterCells = this.cells.get(arena.schemaIdOf(later));
    const ownCells = this.cells.get(schema.id);
    const { byId, named } = ownCells;
    if (!ownCells.isChecked) this.check.see(this.port, [...this.partsOf(earlier, byId.keys()).keys()]);
    ownCells.isChecked = true;
    const results =
      named.size > 0 && this.methods.between(this.partsOf(earlier, named), this.partsOf(later, named), share);
    const spellings = new Array<string | undefined>(schema.cells);
    for (const [id, cell] of byId) {
      const laterCell = laterCells === ownCells ? cell : laterCells.byId.get(id);
      const overrides = results && named.has(id) ? { path: id, results } : undefined;
      const to = laterCell === undefined || overrides ? NaN : arena.plainNumberOf(later, laterCell);
      const plain = interpolate(arena.plainNumberOf(earlier, cell), to, share);
      if (!Number.isNaN(plain)) spellings[cell] = String(plain);
      else {
        const other = laterCell === undefined ? undefined : { schema: schemas.of(later), row: later, cell: laterCell };
        spellings[cell] = blendCells({ schema, row: earlier, cell }, other, share, overrides);
      }
    }
    return this.store.derive(earlier, spellings);
  }

  partnersOf(earlierSchema: number, laterSchema: number): number[] | undefined {
    const { schemas } = this.store;
    const { cells, codec } = schemas.get(earlierSchema);
    const { byId, isChecked, named } = this.cells.get(earlierSchema);
    if (!isChecked || named.size > 0 || codec !== schemas.get(laterSchema).codec) return undefined;
    const later = this.cells.get(laterSchema).byId;
    const partners = new Array<number>(cells).fill(NOT_BLENDED);
    for (const [id, cell] of byId) partners[cell] = later.get(id) ?? NO_PARTNER;
    return partners;
  }

  private partsOf(row: number, ids: Iterable<string>): Parts {
    const schema = this.store.schemas.of(row);
    const { byId } = this.cells.get(schema.id);
    const parts: Parts = new Map();
    for (const id of ids) {
      const cell = byId.get(id);
      if (cell !== undefined) addParts(parts, id, { schema, row, cell });
    }
    return parts;
  }
}
