import { UsageError } from "../../core/errors.js";
import {
  type Field,
  fieldNamed,
  findField,
  findPath,
  leavesOf,
  NO_CELL,
  select,
  without,
} from "../../core/rows/fields.js";
import type { Schema } from "../../core/rows/schema.js";
import { didYouMean, list, quoted } from "../../core/words.js";
import type { Plan } from "../../plan/plan.js";
import { rejoin } from "../../plan/values.js";
import type { MappingContext, Projection } from "./mapping.js";

/** A row's fields less the cells that served another end, or those that `--fields` picks. */
export function projectionOf(
  plan: Plan,
  schema: Pick<Schema, "fields" | "timeCells" | "isFixed" | "spec">,
  served: readonly number[],
): Projection {
  const { fields, timeCells } = schema;
  const wanted = plan.inputs[schema.spec.input].fields;
  if (!wanted) return { fields: without(fields, served), timeCells };
  const chainOf = (name: string) => findPath(fields, name) ?? [fieldNamed(name, NO_CELL)];
  const times = !schema.isFixed
    ? schema.spec.time.map((path) => chainOf(String(path)))
    : timeCells.map((cell) => [fields[cell]]);
  // A name may itself hold a comma.
  const names = findField(fields, wanted.join(","))
    ? [wanted.join(",")]
    : rejoin(
        wanted,
        fields.map(({ name }) => name),
      );
  return { fields: select([...times, ...names.map(chainOf)]), timeCells };
}

/** The fields of a message other than its time and its key. */
export function valueFieldsOf(plan: Plan, schema: Schema, { fields, timeCells }: Projection): Field[] {
  return without(fields, [...timeCells, ...keyCellsOf(plan, schema)]);
}

/** The names of the key's fields in a schema. A later JSON record may be the first to show that a comma is in one. */
export function keyNamesOf({ inputs }: Plan, schema: Schema): string[] {
  const { keyFields } = inputs[schema.spec.input];
  return keyFields.length > 1 ? rejoin(keyFields, namesOf(schema)) : keyFields;
}

/** Those that the schema has, in the order of `--by`. */
export function keyCellsOf(plan: Plan, schema: Schema): number[] {
  return keyNamesOf(plan, schema).flatMap((name) => cellOrNone(schema, name));
}

export function cellOrNone(schema: Schema, name: string): number[] {
  const cell = schema.cellNamed(name);
  return cell === NO_CELL ? [] : [cell];
}

/** For a port of which nothing is known but that it has a time, and perhaps these fields. */
export function guessedProjection(sample: Schema | undefined, names: readonly string[]): Projection {
  const time = sample && !sample.isFixed && sample.spec.time.length === 1 ? String(sample.spec.time[0]) : "time";
  return { fields: [time, ...names].map((name, cell) => fieldNamed(name, cell)), timeCells: [0] };
}

export function namesOf(schema: Schema): string[] {
  return leavesOf(schema.fields).map(({ path }) => path);
}

export function noSuchField(schema: Schema, name: string, option: string): UsageError {
  const names = namesOf(schema);
  return new UsageError(
    `${schema.spec.file} has no field ${quoted(name)} for ${option}`,
    `${didYouMean(name, names)}Its fields are: ${list(names)}.`,
  );
}

/** The names in `--fields` that a schema lacks. */
export function missingFields(plan: Plan, schema: Schema): string[] {
  if (!plan.inputs[schema.spec.input].fields) return [];
  const added = plan.command.addsFields?.(plan).map((name) => name.toLowerCase()) ?? [];
  return projectionOf(plan, schema, []).fields.flatMap(({ name, cell, children }) =>
    cell === NO_CELL && !children && !added.includes(name.toLowerCase()) ? [name] : [],
  );
}

/** Refuses a field that an option names and a header lacks. */
export function checkField(samples: readonly (Schema | undefined)[], name: string | undefined, option: string): void {
  const lacking = samples.find((sample) => name !== undefined && sample?.isFixed && sample.cellNamed(name) === NO_CELL);
  if (lacking) throw noSuchField(lacking, name as string, option);
}

export function checkFields({ plan, samples }: MappingContext): void {
  for (const sample of samples) {
    if (sample?.isFixed) for (const name of missingFields(plan, sample)) throw noSuchField(sample, name, "--fields");
  }
}
