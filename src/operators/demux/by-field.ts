import { LimitError } from "../../core/errors.js";
import { MOST_OUTPUTS } from "../../core/messages/messages.js";
import { CellCache } from "../../core/rows/cell-cache.js";
import type { Codec } from "../../core/rows/codec.js";
import { NO_CELL } from "../../core/rows/fields.js";
import { SchemaCache, type Schemas } from "../../core/rows/schemas.js";
import { grouped } from "../../core/words.js";
import type { OutputPorts } from "../../outputs/output-ports.js";
import type { Chooser } from "./chooser.js";

const NO_OUTPUT = -1;

/** A row goes to the output that is named by one of its fields. */
export class ByField implements Chooser {
  private readonly cells: SchemaCache<{ cell: number; codec: Codec }>;
  private readonly outputs: CellCache<number>;

  constructor(
    private readonly field: string,
    private readonly schemas: Schemas,
    ports: OutputPorts,
    private readonly seen: Set<string>,
  ) {
    this.cells = new SchemaCache(schemas, (id) => {
      const cell = schemas.get(id).cellNamed(field);
      if (cell !== NO_CELL) seen.add(field);
      return { cell, codec: schemas.get(id).codec };
    });
    this.outputs = new CellCache(schemas.arena, (row, cell, codec) => {
      const name = codec.textOf(row, cell);
      if (name === "") return NO_OUTPUT;
      const known = ports.numberOf(name);
      if (known !== undefined || ports.names.length < MOST_OUTPUTS) return known ?? ports.add(name);
      const { file, line } = schemas.originOf(row);
      throw new LimitError(
        `${file}:${line}: ${field} has more different values than the limit of ${grouped(MOST_OUTPUTS)} outputs`,
        "Split by another field, or pick values with --route.",
      );
    });
  }

  choose(set: Int32Array, base: number, chosen: Int32Array): number {
    const row = set[base];
    const { cell, codec } = this.cells.get(this.schemas.arena.schemaIdOf(row));
    chosen[0] = cell === NO_CELL ? NO_OUTPUT : this.outputs.get(row, cell, codec);
    return chosen[0] === NO_OUTPUT ? 0 : 1;
  }

  readonly streamsOf = (row: number): string[] => {
    const { cell, codec } = this.cells.get(this.schemas.arena.schemaIdOf(row));
    return [cell === NO_CELL ? "" : codec.textOf(row, cell)];
  };

  unseen(): string[] {
    return this.seen.has(this.field) ? [] : [this.field];
  }
}
