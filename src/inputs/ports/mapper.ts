import type { Findings } from "../../core/findings.js";
import { CONTROLS_IN_VECTOR } from "../../core/messages/layout.js";
import { PortType } from "../../core/messages/port-type.js";
import type { Problem } from "../../core/problem.js";
import type { Arena } from "../../core/rows/arena.js";
import { CellCache } from "../../core/rows/cell-cache.js";
import { arrayIn, type Codec } from "../../core/rows/codec.js";
import { NO_CELL } from "../../core/rows/fields.js";
import type { Schema } from "../../core/rows/schema.js";
import { SchemaCache, type Schemas } from "../../core/rows/schemas.js";
import { Truth } from "../../core/rows/values.js";
import { quoted } from "../../core/words.js";
import type { Plan } from "../../plan/plan.js";
import type { Binding, PortMapping, Projection } from "./mapping.js";
import { keyCellsOf, keyNamesOf, missingFields, valueFieldsOf } from "./projection.js";
import { type Check, isBooleanElement, typeCheck } from "./type-check.js";

const NOT_IN_ARRAY = -1;

/** A binding made ready for the hot path, where all must be of one form. */
export class CompiledBinding {
  readonly port: number;
  readonly presence: number[];
  readonly firstPresent: number;
  readonly controlCell: number;
  readonly element: number;
  /** Worked out at the first row that takes this binding, since that row may fix the columns of a table. */
  checks: Check[] | undefined = undefined;
  isUnchecked = false;

  constructor(readonly binding: Binding) {
    this.port = binding.port;
    this.presence = binding.presence;
    this.firstPresent = binding.presence.at(0) ?? NO_CELL;
    this.controlCell = binding.control?.cell ?? NO_CELL;
    this.element = binding.control?.element ?? NOT_IN_ARRAY;
  }

  /** False while its checks are not known. */
  passes(row: number): boolean {
    const { checks } = this;
    if (!checks) return false;
    for (let index = 0; index < checks.length; index++) if (checks[index](row)) return false;
    return true;
  }
}

export interface CompiledBindings {
  schema: Schema;
  schemaId: number;
  codec: Codec;
  targets: CompiledBinding[];
  byPort: (CompiledBinding | undefined)[];
  tagCell: number;
  keyCells: number[];
  strays: { cell: number; problem: Problem }[];
  problem: Problem | undefined;
  /** For the fast path: whether it may take such rows, and what it must look at in them. */
  isPlain: boolean;
  controlCells: number[];
  /** Whether those follow each other, and fill a vector. */
  hasAdjacentControls: boolean;
  valueTargets: CompiledBinding[];
  /** Its one port and its key's cells, once nothing else in its rows needs a look. Schemas that share it go together. */
  signature: string | undefined;
}

/** The mapping, worked out once for each schema. */
export class PortMapper {
  /** For each input, the names in `--fields` that no record has had. */
  readonly unseenFields: (string[] | undefined)[] = [];
  readonly arena: Arena;
  private readonly cache: SchemaCache<CompiledBindings>;
  private readonly arrays: CellCache<Truth[] | undefined>;

  constructor(
    readonly plan: Plan,
    readonly mapping: PortMapping,
    schemas: Schemas,
    private readonly findings: Findings,
  ) {
    this.arena = schemas.arena;
    this.cache = new SchemaCache(schemas, (id) => this.prepare(schemas.get(id)));
    this.arrays = new CellCache(this.arena, (row, cell, codec) => {
      const elements = arrayIn(row, cell, codec);
      if (elements?.length !== mapping.outputs.length) return undefined;
      return elements.map((one) =>
        one === null ? Truth.EMPTY : isBooleanElement(one) ? (Number(one) as Truth) : Truth.OTHER,
      );
    });
  }

  of(row: number): CompiledBindings {
    return this.cache.get(this.arena.schemaIdOf(row));
  }

  projectionOf(port: number, schema: Schema): Projection {
    return (this.cache.get(schema.id).byPort[port] as CompiledBinding).binding;
  }

  truthOf(row: number, { controlCell, element }: CompiledBinding, codec: Codec): Truth {
    if (element === NOT_IN_ARRAY) return codec.truthOf(row, controlCell);
    if (codec.isEmpty(row, controlCell)) return Truth.EMPTY;
    return this.arrays.get(row, controlCell, codec)?.[element] ?? Truth.OTHER;
  }

  typeCheckOf({ binding }: CompiledBinding, schema: Schema): Check | undefined {
    if (binding.problem) return () => binding.problem;
    const port = this.mapping.ports[binding.port];
    if (binding.control || port.type === PortType.ANY) return undefined;
    return typeCheck(port, valueFieldsOf(this.plan, schema, binding), schema);
  }

  private prepare(schema: Schema): CompiledBindings {
    const { bindings, tagCell = NO_CELL, strays = [], problem } = this.mapping.bind(schema);
    const targets = bindings.map((binding) => new CompiledBinding(binding));
    const byPort = new Array<CompiledBinding | undefined>(this.mapping.ports.length).fill(undefined);
    for (const target of targets) byPort[target.port] = target;
    const lacking = keyNamesOf(this.plan, schema).find((name) => schema.cellNamed(name) === NO_CELL);
    const noKey = lacking === undefined ? undefined : { cause: `the record has no field ${quoted(lacking)} for --by` };
    const missing = missingFields(this.plan, schema);
    const controlCells = targets.map(({ controlCell }) => controlCell).filter((cell) => cell !== NO_CELL);
    const { input } = schema.spec;
    // Which of them are missing matters only until each has been seen.
    if (this.unseenFields[input]?.length !== 0) this.findings.about("--fields").add(JSON.stringify([input, missing]));
    this.unseenFields[input] = this.unseenFields[input]?.filter((name) => missing.includes(name)) ?? missing;
    return {
      schema,
      schemaId: schema.id,
      codec: schema.codec,
      targets,
      byPort,
      tagCell,
      keyCells: keyCellsOf(this.plan, schema),
      strays,
      problem: problem ?? noKey,
      isPlain:
        !problem &&
        !noKey &&
        strays.length === 0 &&
        targets.length > 0 &&
        // Two fields may feed one port, and its messages must then come row by row.
        targets.every((target) => target.element === NOT_IN_ARRAY && byPort[target.port] === target),
      controlCells,
      hasAdjacentControls:
        controlCells.length >= CONTROLS_IN_VECTOR &&
        controlCells.every((cell, place) => cell === controlCells[0] + place),
      valueTargets: targets.filter(({ controlCell }) => controlCell === NO_CELL),
      signature: undefined,
    };
  }
}
