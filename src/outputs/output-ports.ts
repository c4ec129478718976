// Which outputs there are, where each goes, and the columns that it has there. It opens nothing, so an operator can
// add an output, or ask whether a row fits, without reaching into the writer.
import { StreamopError, UsageError } from "../core/errors.js";
import type { Problem } from "../core/problem.js";
import type { Leaf } from "../core/rows/fields.js";
import type { Schema } from "../core/rows/schema.js";
import { SchemaCache } from "../core/rows/schemas.js";
import type { RowStore } from "../core/rows/store.js";
import { didYouMean, list, quoted } from "../core/words.js";
import type { Projection } from "../inputs/ports/mapping.js";
import type { Check } from "../inputs/ports/type-check.js";
import type { Plan } from "../plan/plan.js";
import { type Column, Columns } from "./columns.js";
import type { OutputDescription, OutputPort } from "./description.js";
import type { Destination, Destinations } from "./destinations.js";

export type SavedColumns = [owner: string, Column[]][];

/** What a stage must know of the keys in its JSON. It may still write the others. */
export interface KeyUse {
  /** "named" are those that options name, "inner" also all within those, and "picked" also all that `--fields` picks. */
  neededOf(port: number): "named" | "inner" | "picked";
  /** Whether it can take the rows of a union schema, which have blanks for the keys that they lack. */
  takesUnions: boolean;
  /** A union pays if the schema changes at least once in so many rows. Most stages leave it to the default. */
  rowsForTurn?: number | undefined;
}

export interface OutputContext {
  plan: Plan;
  store: RowStore;
  destinations: Destinations;
}

export class OutputPorts {
  readonly names: string[] = [];
  /** By output. */
  readonly destinations: Destination[][] = [];
  private readonly numbers = new Map<string, number>();
  private readonly columns = new Map<string, Columns>();
  /** For each schema, by output. */
  private readonly checks: SchemaCache<(Check[] | undefined)[]>;
  private restored = new Map<string, Column[]>();

  constructor(
    private readonly context: OutputContext,
    readonly description: OutputDescription,
  ) {
    const { isOpenEnded, names } = description;
    this.checks = new SchemaCache(context.store.schemas, () => []);
    for (const name of names) {
      if (this.numbers.has(name)) throw new UsageError(`two outputs are called ${name}`, "Give each its own name.");
      this.add(name);
    }
    const stray = context.destinations.named.find(
      (one) => one.port !== undefined && !this.destinations.flat().includes(one),
    )?.port;
    if (stray === undefined || isOpenEnded) return;
    throw new UsageError(
      `there is no output port "${stray}"`,
      `${didYouMean(stray, names)}They are: ${list(names)}. For a file with = in its name, begin with ./.`,
    );
  }

  /** Whether some row may have a field that an output has no column for. */
  get mayRefuse(): boolean {
    const { destinations, plan } = this.context;
    const isOneTable = ({ input, isCertain }: OutputPort) => isCertain && plan.inputs[input].files.length === 1;
    return (
      destinations.isAnyFlat &&
      (plan.options.follow || plan.options.state !== undefined || !this.description.ports.every(isOneTable))
    );
  }

  /**
   * For writing rows as they came. A table must know which column each key is for, and only there is a key that is missing
   * the same as null.
   */
  get keyUse(): KeyUse {
    const { destinations } = this.context;
    return { neededOf: () => (destinations.isAnyFlat ? "picked" : "named"), takesUnions: destinations.areAllFlat };
  }

  numberOf(name: string): number | undefined {
    return this.numbers.get(name);
  }

  add(name: string): number {
    const { inFolder, named } = this.context.destinations;
    const output = this.names.length;
    const chosen = named.filter(({ port }) => port === undefined || this.isCalled(port, name, output));
    if (inFolder && chosen.every(({ port }) => port === undefined)) chosen.push(inFolder(name));
    this.names.push(name);
    this.numbers.set(name, output);
    this.destinations.push(chosen);
    return output;
  }

  portAt(output: number): OutputPort {
    return this.description.ports[this.description.isShared ? 0 : output];
  }

  /** Outputs that share their messages also share the columns of a stream, and a table's in all streams. */
  columnsOf(destination: Destination, output: number): Columns {
    const { isShared, ports } = this.description;
    const owner = !isShared ? this.names[output] : ports[0].isCertain ? "" : (destination.port ?? "");
    let columns = this.columns.get(owner);
    if (!columns) this.columns.set(owner, (columns = new Columns(this.portAt(output))));
    columns.fixed ??= this.restored.get(owner);
    return columns;
  }

  /** What an output's tables require of a schema's rows. The first schema to be asked about fixes their columns. */
  checksFor(output: number, schema: Schema): Check[] {
    const tables = this.destinations[output].filter(({ format }) => format.isFlat);
    if (tables.length === 0) return [];
    const projection = this.portAt(output).projectionOf(schema);
    const columns = tables.map((table) => this.columnsOf(table, output));
    if (schema.isUnion) return this.unionChecks(output, projection, columns);
    return columns.flatMap((one) => one.checkFor(projection, schema.arena) ?? []);
  }

  problemOf(output: number, row: number): Problem | undefined {
    const { arena, schemas } = this.context.store;
    const id = arena.schemaIdOf(row);
    const checks = (this.checks.get(id)[output] ??= this.checksFor(output, schemas.get(id)));
    for (let index = 0; index < checks.length; index++) {
      const problem = checks[index](row);
      if (problem) return problem;
    }
    return undefined;
  }

  saveColumns(): SavedColumns {
    return [...this.columns].flatMap(([owner, { fixed }]): SavedColumns => (fixed ? [[owner, fixed]] : []));
  }

  load(names: readonly string[], columns: SavedColumns): void {
    for (const name of names.slice(this.names.length)) this.add(name);
    this.restored = new Map(columns);
    for (const [owner, known] of this.columns) known.fixed = this.restored.get(owner) ?? known.fixed;
  }

  /** The names of some restored columns that the ports' fields would not give. */
  outdatedColumns(): string[] | undefined {
    for (const [owner, columns] of this.restored) {
      const port = this.portAt(this.numbers.get(owner) ?? 0);
      const { fields } = this.context.plan.inputs[port.input];
      const names = columns.map(({ name }) => name);
      const isWithin = (name: string, field: string) => name === field || name.startsWith(`${field}.`);
      const isCovered = () =>
        columns.every(
          ({ name, timePart }) => timePart !== undefined || fields?.some((field) => isWithin(name, field)) !== false,
        );
      const fits = port.isCertain
        ? String(new Columns(port).settle().map(({ name }) => name)) === String(names)
        : isCovered() && (fields ?? []).every((field) => names.some((name) => isWithin(name, field)));
      if (!fits) return names;
    }
    return undefined;
  }

  /** A union must not fix the columns, and cannot tell which of a row's keys comes first. The row's own schema does both. */
  private unionChecks(output: number, projection: Projection, tables: readonly Columns[]): Check[] {
    const { store } = this.context;
    const areFixed = () => tables.every(({ fixed }) => fixed);
    const findExtras = () => tables.flatMap((columns) => columns.extrasOf(projection));
    if (areFixed() && findExtras().length === 0) return [];
    let extras: Leaf[] | undefined;
    const hasNoExtra = (row: number) => (extras ??= findExtras()).every(({ cell }) => store.arena.isBlank(row, cell));
    return [(row) => (areFixed() && hasNoExtra(row) ? undefined : this.problemOf(output, store.unshared(row)))];
  }

  /** A name comes before a number: `o2` means the second output only if none is called that. */
  private isCalled(label: string, name: string, output: number): boolean {
    const { isOpenEnded, names } = this.description;
    const isNumber = (text: string) => /^o[1-9]\d*$/.test(text);
    if (label !== name) {
      if (label !== `o${output + 1}`) return false;
      return !(names.includes(label) || this.numbers.has(label) || (isOpenEnded === true && isNumber(name)));
    }
    const rival = isOpenEnded && isNumber(label) ? this.names.at(Number(label.slice(1)) - 1) : undefined;
    if (rival === undefined || isNumber(rival)) return true;
    throw new StreamopError(
      `an output is called ${label}, but ${quoted(rival)} has been written to -o ${label}= by its number`,
      "Use --out-dir, which goes by names alone.",
    );
  }
}
