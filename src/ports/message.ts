import { UsageError } from "../errors.js";
import type { Plan } from "../plan/plan.js";
import { type Field, fieldNamed, findField, findPath, leavesOf, NO_CELL, select, without } from "../rows/fields.js";
import type { Shape } from "../rows/shape.js";
import { didYouMean, list, quoted } from "../words.js";
import type { Message } from "./wiring.js";

/** A row's fields less the cells that served another end, or those that `--fields` picks. */
export function messageOf(plan: Plan, shape: Shape, served: readonly number[]): Message {
  const { fields, timeCells } = shape;
  const wanted = plan.inputs[shape.spec.input].fields;
  if (!wanted) return { fields: without(fields, served), timeCells };
  const chainOf = (name: string) => findPath(fields, name) ?? [fieldNamed(name, NO_CELL)];
  const times = shape.isJson
    ? shape.spec.time.map((path) => chainOf(String(path)))
    : timeCells.map((cell) => [fields[cell]]);
  // A name may itself hold a comma.
  const names = findField(fields, wanted.join(",")) ? [wanted.join(",")] : rejoin(wanted, fields);
  return { fields: select([...times, ...names.map(chainOf)]), timeCells };
}

/** Puts together neighbours in a list that spell one field's name, as `Temp` and `°F` do `Temp, °F`. */
function rejoin(names: readonly string[], fields: readonly Field[]): string[] {
  const tight = (name: string) => name.replace(/\s*,\s*/g, ",");
  const withCommas = fields.filter(({ name }) => name.includes(","));
  const joined: string[] = [];
  for (let index = 0; index < names.length;) {
    const rest = `${names.slice(index).join(",")},`;
    const name = withCommas.find((field) => rest.startsWith(`${tight(field.name)},`))?.name ?? names[index];
    joined.push(name);
    index += name.split(",").length;
  }
  return joined;
}

/** The fields of a message other than its time and its key. */
export function valueFieldsOf(plan: Plan, shape: Shape, { fields, timeCells }: Message): Field[] {
  return without(
    fields,
    plan.options.by === undefined ? timeCells : [...timeCells, ...cellOrNone(shape, plan.options.by)],
  );
}

export function cellOrNone(shape: Shape, name: string): number[] {
  const cell = shape.cellNamed(name);
  return cell === NO_CELL ? [] : [cell];
}

/** For a port of which nothing is known but that it has a time, and perhaps these fields. */
export function guessedMessage(sample: Shape | undefined, names: readonly string[]): Message {
  const time = sample?.isJson && sample.spec.time.length === 1 ? String(sample.spec.time[0]) : "time";
  return { fields: [time, ...names].map((name, cell) => fieldNamed(name, cell)), timeCells: [0] };
}

export function namesOf(shape: Shape): string[] {
  return leavesOf(shape.fields).map(({ path }) => path);
}

export function noSuchField(shape: Shape, name: string, option: string): UsageError {
  const names = namesOf(shape);
  return new UsageError(
    `${shape.spec.file} has no field ${quoted(name)} for ${option}`,
    `${didYouMean(name, names)}Its fields are: ${list(names)}.`,
  );
}

/** The names in `--fields` that a shape lacks. */
export function missingFields(plan: Plan, shape: Shape): string[] {
  if (!plan.inputs[shape.spec.input].fields) return [];
  return messageOf(plan, shape, []).fields.flatMap(({ name, cell, children }) =>
    cell === NO_CELL && !children ? [name] : [],
  );
}
