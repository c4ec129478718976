import type { Problem } from "../decode/scanner.js";
import type { Plan } from "../plan/plan.js";
import { CellCache } from "../rows/cell-cache.js";
import { NO_CELL } from "../rows/fields.js";
import { shapeIdOf } from "../rows/row.js";
import type { Shape } from "../rows/shape.js";
import { ShapeCache, type Shapes } from "../rows/shapes.js";
import { arrayIn, isEmpty, Truth, truthOf } from "../rows/values.js";
import { quoted } from "../words.js";
import { missingFields, valueFieldsOf } from "./message.js";
import { type Check, isBooleanElement, typeCheck } from "./type-check.js";
import type { Message, Outlet, Wiring } from "./wiring.js";

const NOT_IN_ARRAY = -1;

/** An outlet made ready for the hot path, where all must be of one form. */
export class Spout {
  readonly port: number;
  readonly presence: number[];
  readonly firstPresent: number;
  readonly controlCell: number;
  readonly element: number;
  /** Worked out at the first row that takes this outlet, since that row may fix the columns of a table. */
  checks: Check[] | undefined = undefined;
  isUnchecked = false;

  constructor(readonly outlet: Outlet) {
    this.port = outlet.port;
    this.presence = outlet.presence;
    this.firstPresent = outlet.presence.at(0) ?? NO_CELL;
    this.controlCell = outlet.control?.cell ?? NO_CELL;
    this.element = outlet.control?.element ?? NOT_IN_ARRAY;
  }
}

export interface ReadyTap {
  shape: Shape;
  shapeId: number;
  isJson: boolean;
  spouts: Spout[];
  byPort: (Spout | undefined)[];
  tagCell: number;
  keyCell: number;
  strays: { cell: number; problem: Problem }[];
  problem: Problem | undefined;
  /** For the fast path: whether it may take such rows, what it must look at in them, and whether that is nothing. */
  isPlain: boolean;
  controlCells: number[];
  valueSpouts: Spout[];
  needsNoLook: boolean;
}

/** The wiring, worked out once for each shape. */
export class Taps {
  /** For each input, the names in `--fields` that no record has had. */
  readonly unseenFields: (string[] | undefined)[] = [];
  private readonly cache: ShapeCache<ReadyTap>;
  private readonly arrays: CellCache<Truth[] | undefined>;

  constructor(
    private readonly plan: Plan,
    readonly wiring: Wiring,
    shapes: Shapes,
  ) {
    this.cache = new ShapeCache(shapes, (id) => this.prepare(shapes.get(id)));
    this.arrays = new CellCache((row, cell, isJson) => {
      const elements = arrayIn(row, cell, isJson);
      if (elements?.length !== wiring.outputs.length) return undefined;
      return elements.map((one) =>
        one === null ? Truth.EMPTY : isBooleanElement(one) ? (Number(one) as Truth) : Truth.OTHER,
      );
    });
  }

  of(row: number): ReadyTap {
    return this.cache.get(shapeIdOf(row));
  }

  messageOf(port: number, shape: Shape): Message {
    return (this.cache.get(shape.id).byPort[port] as Spout).outlet;
  }

  truthOf(row: number, { controlCell, element }: Spout, isJson: boolean): Truth {
    if (element === NOT_IN_ARRAY) return truthOf(row, controlCell, isJson);
    if (isEmpty(row, controlCell, isJson)) return Truth.EMPTY;
    return this.arrays.get(row, controlCell, isJson)?.[element] ?? Truth.OTHER;
  }

  typeCheckOf({ outlet }: Spout, shape: Shape): Check | undefined {
    if (outlet.problem) return () => outlet.problem;
    if (outlet.control) return undefined;
    return typeCheck(this.wiring.ports[outlet.port], valueFieldsOf(this.plan, shape, outlet), shape.isJson);
  }

  private prepare(shape: Shape): ReadyTap {
    const { by } = this.plan.options;
    const { outlets, tagCell = NO_CELL, strays = [], problem } = this.wiring.tap(shape);
    const spouts = outlets.map((outlet) => new Spout(outlet));
    const byPort = new Array<Spout | undefined>(this.wiring.ports.length).fill(undefined);
    for (const spout of spouts) byPort[spout.port] = spout;
    const keyCell = by === undefined ? NO_CELL : shape.cellNamed(by);
    const noKey =
      by !== undefined && keyCell === NO_CELL ? { cause: `the record has no field ${quoted(by)} for --by` } : undefined;
    const missing = missingFields(this.plan, shape);
    const { input } = shape.spec;
    this.unseenFields[input] = this.unseenFields[input]?.filter((name) => missing.includes(name)) ?? missing;
    return {
      shape,
      shapeId: shape.id,
      isJson: shape.isJson,
      spouts,
      byPort,
      tagCell,
      keyCell,
      strays,
      problem: problem ?? noKey,
      isPlain:
        !problem &&
        !noKey &&
        strays.length === 0 &&
        spouts.length > 0 &&
        spouts.every(({ element }) => element === NOT_IN_ARRAY),
      controlCells: spouts.map(({ controlCell }) => controlCell).filter((cell) => cell !== NO_CELL),
      valueSpouts: spouts.filter(({ controlCell }) => controlCell === NO_CELL),
      needsNoLook: false,
    };
  }
}
