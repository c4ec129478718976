// Which fields a row has once some have been added, picked and renamed.
import type { Problem } from "../../core/problem.js";
import { type Field, fieldNamed, findPath, leavesOf } from "../../core/rows/fields.js";
import type { Schema } from "../../core/rows/schema.js";
import { SchemaCache, type Schemas } from "../../core/rows/schemas.js";
import { quoted } from "../../core/words.js";
import type { Projection } from "../../inputs/ports/mapping.js";
import { projectionOf } from "../../inputs/ports/projection.js";
import type { Plan } from "../../plan/plan.js";
import type { Renaming } from "./options.js";

/** What becomes of the rows of one schema. */
export interface Shape {
  /** That of the rows that are written: the same, or one that has the added cells after its own. */
  schema: Schema;
  projection: Projection;
  problem: Problem | undefined;
}

export class Shapes {
  private readonly cache: SchemaCache<Shape>;
  private readonly projections = new WeakMap<Schema, Projection>();

  constructor(
    private readonly plan: Plan,
    private readonly schemas: Schemas,
    private readonly added: readonly string[],
    private readonly renamings: readonly Renaming[],
    /** The names in `--rename` that some record has had. */
    private readonly seen: Set<string>,
  ) {
    this.cache = new SchemaCache(schemas, (id) => this.shapeOf(schemas.get(id)));
  }

  get unseen(): string[] {
    return this.renamings.map(({ from }) => from).filter((name) => !this.seen.has(name));
  }

  of(schemaId: number): Shape {
    return this.cache.get(schemaId);
  }

  /** Of a schema that rows are written with. Of an input's, it is what would be written of its rows. */
  readonly projectionOf = (schema: Schema): Projection => this.projections.get(schema) ?? this.of(schema.id).projection;

  private shapeOf(own: Schema): Shape {
    const { added } = this;
    const made = added.map((name, index) => fieldNamed(name, own.cells + index));
    const placed = made.reduce(withField, own.fields);
    const timeCells = own.timeCells.map((cell) => this.replacementOf(own, cell));
    const picked = projectionOf(
      this.plan,
      { isFixed: own.isFixed, spec: own.spec, fields: placed, timeCells: own.timeCells },
      [],
    ).fields;
    const cells = new Set(leavesOf(picked).map(({ cell }) => cell));
    const kept = [...picked, ...made.filter(({ cell }) => !cells.has(cell))];
    const { fields, problem } = this.renamed(kept);
    const schema = added.length > 0 ? this.schemas.addExtended(own, added) : own;
    this.projections.set(schema, { fields, timeCells });
    return { schema, projection: { fields, timeCells }, problem };
  }

  private replacementOf(own: Schema, cell: number): number {
    const index = this.added.findIndex((name) => exactPath(own.fields, name)?.at(-1)?.cell === cell);
    return index < 0 ? cell : own.cells + index;
  }

  /** All at once, so that two fields can swap their names. */
  private renamed(given: Field[]): Pick<Shape, "problem"> & { fields: Field[] } {
    const moves = this.renamings.flatMap(({ from, to }) => {
      const path = findPath(given, from);
      if (path) this.seen.add(from);
      return path ? { path, to } : [];
    });
    const fields = withNames(given, moves);
    const isTaken = (name: string) => pathsOf(fields).filter((path) => path === name).length > 1;
    const clash = moves.find(({ to }) => isTaken(to))?.to;
    const fix = "Rename the other as well, or leave it out with --fields.";
    return {
      fields,
      problem: clash === undefined ? clash : { cause: `--rename makes two fields called ${quoted(clash)}`, fix },
    };
  }
}

/** Unlike a field that is read, one that is replaced must be named in its own case. */
function exactPath(fields: readonly Field[], name: string): Field[] | undefined {
  const path = findPath(fields, name);
  return path?.map((field) => field.name).join(".") === name ? path : undefined;
}

function withField(fields: Field[], made: Field): Field[] {
  const path = exactPath(fields, made.name);
  const replace = (among: Field[], [first, ...rest]: Field[]): Field[] =>
    among.map((field) => {
      if (field !== first) return field;
      return rest.length > 0
        ? { ...field, children: replace(field.children ?? [], rest) }
        : fieldNamed(field.name, made.cell);
    });
  return path ? replace(fields, path) : [...fields, made];
}

/** A nested field stays in its object if its new name leads there, and otherwise comes out and follows it. */
function withNames(fields: readonly Field[], moves: readonly { path: Field[]; to: string }[]): Field[] {
  const rename = (field: Field, prefix: string, hoisted: Field[]): Field[] => {
    const children = field.children?.flatMap((child) => rename(child, `${prefix}${field.name}.`, hoisted));
    const to = moves.find(({ path }) => path.at(-1) === field)?.to;
    if (children?.length === 0) return [];
    if (to === undefined) return [{ ...field, children }];
    if (to.startsWith(prefix)) return [fieldNamed(to.slice(prefix.length), field.cell, children)];
    hoisted.push(fieldNamed(to, field.cell, children));
    return [];
  };
  return fields.flatMap((field) => {
    const hoisted: Field[] = [];
    return [...rename(field, "", hoisted), ...hoisted];
  });
}

function pathsOf(fields: readonly Field[]): string[] {
  return fields.flatMap(({ children = [], name }) => [name, ...pathsOf(children).map((path) => `${name}.${path}`)]);
}
