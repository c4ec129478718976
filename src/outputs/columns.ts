import { remembered } from "../core/remembered.js";
import type { Arena } from "../core/rows/arena.js";
import { type Leaf, leavesOf, NO_CELL } from "../core/rows/fields.js";
import { quoted } from "../core/words.js";
import type { Projection } from "../inputs/ports/mapping.js";
import type { Check } from "../inputs/ports/type-check.js";
import type { OutputPort } from "./description.js";

export interface Column {
  id: string;
  name: string;
  /** Which of the time's cells it is, if any. */
  timePart?: number;
}

/** Many outputs may begin with the same fields, and then share one list. */
const known = new WeakMap<Projection, Column[]>();
const knownIds = new WeakMap<Column[], Set<string>>();

function columnsFor(message: Projection): Column[] {
  return remembered(known, message, () =>
    leavesOf(message.fields).map(({ id, path, cell }) => {
      const timePart = message.timeCells.indexOf(cell);
      return timePart < 0 ? { id, name: path } : { id, name: path, timePart };
    }),
  );
}

/** The columns that a port has in a table: a table's own, or the keys of the port's first JSON record. */
export class Columns {
  fixed: Column[] | undefined;

  constructor(private readonly port: OutputPort) {
    if (port.isCertain) this.settle();
  }

  /** If no record has fixed them by now, they are what was expected. */
  settle(message = this.port.template): Column[] {
    return (this.fixed ??= columnsFor(message));
  }

  /** The values for which there is no column. */
  extrasOf(message: Projection): Leaf[] {
    const columns = this.settle(message);
    if (columns === known.get(message)) return [];
    const ids = remembered(knownIds, columns, () => new Set(columns.map(({ id }) => id)));
    return leavesOf(message.fields).filter(
      ({ id, cell }) => cell !== NO_CELL && !ids.has(id) && !message.timeCells.includes(cell),
    );
  }

  /** Refuses the rows that have such a value. Nothing, if none can. */
  checkFor(message: Projection, arena: Arena): Check | undefined {
    // Where an object was, null or {} only says that its columns are empty.
    const extras = this.extrasOf(message).map((leaf) => ({
      ...leaf,
      wasObject: this.settle().some(({ id }) => id.startsWith(`${leaf.id}.`)),
    }));
    if (extras.length === 0) return undefined;
    return (row) => {
      const extra = extras.find(
        ({ cell, wasObject }) => !wasObject || !["null", "{}"].includes(arena.spellingOf(row, cell)),
      );
      return (
        extra && {
          cause: `the field ${quoted(extra.path)} has no column, because the first record did not have it`,
          fix: "List the columns with --fields, or write JSON, which has none, with --output-format ndjson and no --spreadsheet.",
        }
      );
    };
  }
}
