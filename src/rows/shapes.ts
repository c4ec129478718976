import { LimitError } from "../errors.js";
import { memory } from "./kernel.js";
import { keptTextOf, lineOf, shapeIdOf, spellingsOf } from "./row.js";
import { Shape, type ShapeSpec } from "./shape.js";
import { THRESHOLDS } from "../thresholds.js";

export const MOST_COLUMNS = 65_536;

/** Where a row came from, and how it was written there. */
export interface Origin {
  file: string;
  line: number;
  text: string;
}

/** The shapes of a run. Id 0 is kept for "no row". */
export class Shapes {
  private readonly byId: (Shape | undefined)[] = [undefined];
  private readonly freeIds: number[] = [];
  private readonly forgetters = new Set<() => void>();
  private newCells = 0;

  get crowded(): boolean {
    return this.newCells > THRESHOLDS.cellsBetweenRetirements;
  }

  add(spec: ShapeSpec): Shape {
    const shape = new Shape(this.freeIds.pop() ?? this.byId.length, spec);
    if (shape.cells > MOST_COLUMNS) {
      throw new LimitError(`${spec.file}: a record has ${shape.cells} fields, and the limit is 65,536 columns`);
    }
    if (shape.isJson) this.newCells += shape.cells + 4;
    return (this.byId[shape.id] = shape);
  }

  get(id: number): Shape {
    return this.byId[id] as Shape;
  }

  of(row: number): Shape {
    return this.get(shapeIdOf(row));
  }

  originOf(row: number): Origin {
    const shape = this.of(row);
    const text = keptTextOf(row, shape.cells) || shape.spell(spellingsOf(row, shape.cells));
    return { file: shape.spec.file, line: lineOf(row), text };
  }

  /** Has `forget` called before shapes are retired. Returns the way to stop that. */
  beforeRetiring(forget: () => void): () => void {
    this.forgetters.add(forget);
    return () => this.forgetters.delete(forget);
  }

  retireAllBut(used: ReadonlySet<number>): void {
    for (const forget of this.forgetters) forget();
    for (const shape of this.byId) {
      if (!shape?.isJson || used.has(shape.id)) continue;
      memory.free(shape.block);
      this.byId[shape.id] = undefined;
      this.freeIds.push(shape.id);
    }
    this.newCells = 0;
  }
}

/** Something worked out once for each shape. */
export class ShapeCache<Value> {
  private values: (Value | undefined)[] = [];
  private lastId = -1;
  private last: Value | undefined = undefined;

  constructor(
    shapes: Shapes,
    private readonly compute: (id: number) => Value,
    dispose?: (value: Value) => void,
  ) {
    shapes.beforeRetiring(() => {
      for (const value of this.values) if (value !== undefined) dispose?.(value);
      this.values = [];
      this.lastId = -1;
    });
  }

  get(id: number): Value {
    return id === this.lastId ? (this.last as Value) : this.find(id);
  }

  private find(id: number): Value {
    while (this.values.length <= id) this.values.push(undefined);
    const value = (this.values[id] ??= this.compute(id));
    this.lastId = id;
    return (this.last = value);
  }
}
