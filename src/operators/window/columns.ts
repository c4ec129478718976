// The fields of a window's record: its times, its key, its run's field, and what `--agg` asks for.
import { UsageError } from "../../core/errors.js";
import { type Field, fieldNamed, NO_CELL, uniqueNames } from "../../core/rows/fields.js";
import { quoted } from "../../core/words.js";
import { STAMP } from "../../formats/sink.js";
import type { Projection } from "../../inputs/ports/mapping.js";
import type { Plan } from "../../plan/plan.js";
import type { WindowValues } from "./options.js";
import type { StarField } from "./stars.js";
import type { NamedSummary, Summaries } from "./summaries.js";

export class WindowColumns {
  /** Those before the aggregates. */
  readonly leading: string[];
  private readonly hasSeveralStars: boolean;

  constructor(
    { inputs, options }: Plan<WindowValues>,
    readonly hasEnd: boolean,
    private readonly items: Summaries["items"],
  ) {
    const { runs } = options;
    this.leading = uniqueNames([
      "time",
      ...(hasEnd ? ["end"] : []),
      ...inputs[0].keyFields,
      ...(runs === undefined ? [] : [runs]),
    ]);
    this.hasSeveralStars = items.filter((item) => "star" in item).length > 1;
    const taken = items.find((item) => "name" in item && this.leading.includes(item.name)) as NamedSummary | undefined;
    if (taken)
      throw new UsageError(
        `a window has a field ${quoted(taken.name)} already`,
        "In --agg, put another NAME= in front, or leave it out.",
      );
  }

  /** The cells are numbered in order, unless `cellOf` says where the fields of `*` are, and the others then have none. */
  projectionOf(starFields: readonly StarField[], cellOf?: (place: number) => number): Projection {
    const fields: Field[] = [];
    const taken = new Set([...this.leading, ...this.items.flatMap((item) => ("name" in item ? item.name : []))]);
    let cells = 0;
    const add = (name: string) => fields.push(fieldNamed(name, cellOf ? NO_CELL : cells++));
    this.leading.forEach(add);
    for (const item of this.items) {
      if ("name" in item) add(item.name);
      else {
        starFields.forEach((path, place) => {
          const name = (path.at(-1) as string) + (this.hasSeveralStars ? `_${item.star}` : "");
          insert(fields, path.with(-1, name), cellOf?.(place) ?? cells++, taken);
        });
      }
    }
    if (cellOf) fields[0].cell = STAMP;
    return { fields, timeCells: [fields[0].cell] };
  }
}

/** A name that is taken, by a value or an object, gets a number. */
function insert(fields: Field[], [first, ...rest]: readonly string[], cell: number, taken: Set<string>): void {
  const isTaken = (name: string) => taken.has(name) || fields.some((field) => field.name === name);
  if (rest.length > 0) {
    if (!isTaken(first)) fields.push(fieldNamed(first, NO_CELL, []));
    const children = fields.find(({ name }) => name === first)?.children;
    if (children) insert(children, rest, cell, new Set());
    else insert(fields, [[first, ...rest].join(".")], cell, taken);
    return;
  }
  let name = first;
  for (let number = 2; isTaken(name); number++) name = `${first}_${number}`;
  fields.push(fieldNamed(name, cell));
}
