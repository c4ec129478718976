import { LimitError } from "../../core/errors.js";
import { MOST_PORTS } from "../../core/messages/messages.js";
import { CellCache } from "../../core/rows/cell-cache.js";
import { NO_CELL } from "../../core/rows/fields.js";
import { schemaIdOf } from "../../core/rows/row.js";
import { SchemaCache, type Schemas } from "../../core/rows/schemas.js";
import { textOf } from "../../core/rows/values.js";
import type { Chooser } from "./chooser.js";

const NO_OUTPUT = -1;

/** A row goes to the output that is named by one of its fields. */
export class ByField implements Chooser {
  private readonly cells: SchemaCache<{ cell: number; isJson: boolean }>;
  private readonly outputs: CellCache<number>;
  private isSeen = false;

  /** `names` are the outputs so far, and `addOutput` adds one to them. */
  constructor(
    private readonly field: string,
    schemas: Schemas,
    names: readonly string[],
    addOutput: (name: string) => void,
  ) {
    this.cells = new SchemaCache(schemas, (id) => {
      const cell = schemas.get(id).cellNamed(field);
      this.isSeen ||= cell !== NO_CELL;
      return { cell, isJson: schemas.get(id).isJson };
    });
    const known = new Map<string, number>();
    this.outputs = new CellCache((row, cell, isJson) => {
      const name = textOf(row, cell, isJson);
      if (name === "") return NO_OUTPUT;
      if (!known.has(name) && !names.includes(name)) {
        if (names.length >= MOST_PORTS) {
          const { file, line } = schemas.originOf(row);
          throw new LimitError(
            `${file}:${line}: ${field} has more different values than the limit of 1,024 ports`,
            "Split by another field, or pick values with --route.",
          );
        }
        addOutput(name);
      }
      if (!known.has(name)) known.set(name, names.indexOf(name));
      return known.get(name) as number;
    });
  }

  choose(set: Int32Array, base: number, chosen: Int32Array): number {
    const row = set[base];
    const { cell, isJson } = this.cells.get(schemaIdOf(row));
    chosen[0] = cell === NO_CELL ? NO_OUTPUT : this.outputs.get(row, cell, isJson);
    return chosen[0] === NO_OUTPUT ? 0 : 1;
  }

  readonly streamsOf = (row: number): string[] => {
    const { cell, isJson } = this.cells.get(schemaIdOf(row));
    return [cell === NO_CELL ? "" : textOf(row, cell, isJson)];
  };

  unseen(): string[] {
    return this.isSeen ? [] : [this.field];
  }
}
