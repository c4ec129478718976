// Makes the rows that lie between two of a port's own.
import { PortType } from "../../../core/messages/port-type.js";
import { type Field, leavesOf, NO_CELL } from "../../../core/rows/fields.js";
import type { Schema } from "../../../core/rows/schema.js";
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
import { KernelMethods } from "./kernel-methods.js";
import { Methods, type Parts } from "./methods.js";
import { type BlendedCells, PortPaths } from "./paths.js";
import { pathsOf } from "./requests.js";

interface Cells extends BlendedCells {
  /** The ids of those that `--interpolate` names, in whole or in part. */
  named: Set<string>;
  isChecked: boolean;
  /** Nothing if none is named, or if the kernel cannot take them. */
  inKernel: KernelMethods | undefined;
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
  private readonly paths: PortPaths;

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
      const fields = valueFieldsOf(plan, schema, mapper.projectionOf(port, schema));
      const byId = cellsById(fields);
      const known = { scope, paths: [...byId.keys()], areCells: true };
      const mentions = requests.flatMap((request) => pathsOf(request, known));
      const named = new Set(mentions);
      const isSimple = named.size > 0 && named.size === mentions.length;
      return {
        fields,
        byId,
        named,
        isChecked: false,
        inKernel: isSimple ? this.methodsOf(schema, byId, named) : undefined,
      };
    });
    this.paths = new PortPaths(store.schemas, (id) => this.cells.get(id));
  }

  prepare(earlier: number, later: number): PortPaths | undefined {
    const { check, paths, port } = this;
    const schema = this.store.schemas.of(earlier);
    const cells = this.cells.get(schema.id);
    const isKnown = cells.isChecked;
    if (!isKnown) this.checkNames(earlier);
    cells.isChecked = true;
    // A schema that has come once may never come again.
    if (!isKnown || (cells.named.size > 0 && !cells.inKernel)) return undefined;
    paths.describe(schema.id, this.store.arena.schemaIdOf(later), check.seeksQuaternions(port));
    return paths;
  }

  checkNames(row: number): void {
    this.check.see(this.port, [...this.partsOf(row).keys()]);
  }

  answer(earlier: number, start: number, end: number): number | undefined {
    return this.cells.get(this.store.arena.schemaIdOf(earlier)).inKernel?.answer(start, end);
  }

  /** A copy of the earlier row, with the numbers that both rows have moved towards the later one's. */
  between(earlier: number, later: number, share: number): number {
    const { arena, schemas } = this.store;
    const schema = schemas.of(earlier);
    const laterCells = this.cellsOf(later);
    const ownCells = this.cellsOf(earlier);
    const { byId, named } = ownCells;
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

  private cellsOf(row: number): Cells {
    const schema = this.store.schemas.of(row);
    const cells = this.cells.get(schema.id);
    return schema.keyCells.length > 0 ? { ...cells, byId: cellsById(schema.withKeysIn(row, cells.fields)) } : cells;
  }

  private methodsOf(schema: Schema, byId: Map<string, number>, named: Set<string>): KernelMethods | undefined {
    const targets = this.methods.targetsIn([...named]).filter(({ paths }) => paths.length > 0);
    if (targets.some(({ method, paths }) => method === "slerp" && paths.length !== 4)) return undefined;
    const cellsOf = (paths: readonly string[]) => paths.map((path) => byId.get(path) as number);
    const cellTargets = targets.map(({ method, paths }) => ({ method, cells: cellsOf(paths) }));
    return new KernelMethods(this.store.arena, schema.cells, cellsOf([...named]), cellTargets);
  }

  private partsOf(row: number, ids?: Iterable<string>): Parts {
    const schema = this.store.schemas.of(row);
    const { byId } = this.cellsOf(row);
    const parts: Parts = new Map();
    for (const id of ids ?? byId.keys()) {
      const cell = byId.get(id);
      if (cell !== undefined) addParts(parts, id, { schema, row, cell });
    }
    return parts;
  }
}

function cellsById(fields: readonly Field[]): Map<string, number> {
  const byId = new Map<string, number>();
  for (const { cell, id } of leavesOf(fields)) if (cell !== NO_CELL) byId.set(id, cell);
  return byId;
}
