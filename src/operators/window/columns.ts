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
    const taken = new Set([...this.leading, ...this.items.flatMap((item) => ("name" in item ? item.name : []))]);
    const top = new Level(taken);
    const { fields } = top;
    let cells = 0;
    const add = (name: string) => fields.push(fieldNamed(name, cellOf ? NO_CELL : cells++));
    this.leading.forEach(add);
    for (const item of this.items) {
      if ("name" in item) add(item.name);
      else {
        starFields.forEach((path, place) => {
          const name = (path.at(-1) as string) + (this.hasSeveralStars ? `_${item.star}` : "");
          top.insert(path.with(-1, name), cellOf?.(place) ?? cells++);
        });
      }
    }
    if (cellOf) fields[0].cell = STAMP;
    return { fields, timeCells: [fields[0].cell] };
  }
}

/** The fields of a record or of an object in it, as they are gathered. */
class Level {
  readonly fields: Field[] = [];
  private readonly objects = new Map<string, Level>();

  constructor(private readonly taken = new Set<string>()) {}

  /** A name that is taken, by a value or an object, gets a number. */
  insert([first, ...rest]: readonly string[], cell: number): void {
    if (rest.length > 0) {
      const object = this.taken.has(first) ? this.objects.get(first) : this.addObject(first);
      if (object) object.insert(rest, cell);
      else this.insert([[first, ...rest].join(".")], cell);
      return;
    }
    let name = first;
    for (let number = 2; this.taken.has(name); number++) name = `${first}_${number}`;
    this.taken.add(name);
    this.fields.push(fieldNamed(name, cell));
  }

  private addObject(name: string): Level {
    const object = new Level();
    this.taken.add(name);
    this.objects.set(name, object);
    this.fields.push(fieldNamed(name, NO_CELL, object.fields));
    return object;
  }
}
