// Which fields hold the end of an interval.
import { UsageError } from "../../core/errors.js";
import { type Field, findField, leavesOf } from "../../core/rows/fields.js";
import type { Schema } from "../../core/rows/schema.js";
import { list, shellWord } from "../../core/words.js";
import { plainName } from "../../formats/time/field.js";
import { isGiven, perInput, type PerInput } from "../../plan/declare.js";
import { isLabelOf, type Plan, unknownLabel } from "../../plan/plan.js";
import { asText } from "../../plan/values.js";
import { namesOf, noSuchField } from "../ports/projection.js";

export const END_OPTION = perInput("FIELD", asText, "the field with an interval's end; end or stop by default");

/** Only some commands have the option. */
function endOptionOf({ options }: Plan): PerInput<string> {
  return (options as { end?: PerInput<string> }).end ?? { own: new Map() };
}

/** `need` is the option that makes intervals of an input. */
export function checkEnd(plan: Plan, need: string): void {
  const { inputs } = plan;
  const end = endOptionOf(plan);
  if (!isGiven(end)) return;
  if (!inputs.some(({ read }) => read.holdsIntervals))
    throw new UsageError(`--end needs ${need}`, "Add it, or leave --end out.");
  for (const label of end.own.keys()) {
    const named = inputs.filter((input) => isLabelOf(label, input));
    if (named.length === 0)
      throw unknownLabel(
        "end",
        label,
        inputs.map(({ name }) => name),
      );
    if (!named.some(({ read }) => read.holdsIntervals))
      throw new UsageError(`--end cannot apply to ${label}, whose rows are not the intervals`, "Leave it out.");
  }
}

export function statedEndOf(plan: Plan, input: number): string | undefined {
  const { inputs } = plan;
  const end = endOptionOf(plan);
  const own = [...end.own].findLast(([label]) => isLabelOf(label, inputs[input]));
  return end.own.get(inputs[input].name) ?? own?.[1] ?? end.common;
}

/** Like a time, an end may be spread over several cells. There are none if the schema has no end. */
export function endCellsOf(plan: Plan, schema: Schema): number[] {
  const stated = statedEndOf(plan, schema.spec.input);
  const named = (name: string) =>
    findField(schema.fields, name) ?? schema.fields.find((field) => plainName(field.name) === name.toLowerCase());
  const choices = stated === undefined ? [["end"], ["stop"]] : [[stated], stated.split(",")];
  const fields = choices.map((names) => names.map(named)).find((found): found is Field[] => found.every(Boolean));
  return leavesOf(fields ?? []).map(({ cell }) => cell);
}

/** Refuses an input that begins with no end. A JSON record may leave out one that `--end` names. */
export function requireEnd(plan: Plan, sample: Schema, otherWay: string): void {
  if (endCellsOf(plan, sample).length > 0) return;
  const { file, input } = sample.spec;
  const stated = statedEndOf(plan, input);
  if (stated !== undefined && sample.isFixed) throw noSuchField(sample, stated, "--end");
  if (stated !== undefined) return;
  throw new UsageError(
    `${file} has no field end or stop, so its rows are not intervals`,
    `Name the end, as in --end ${shellWord(`${plan.inputs[input].name}=FIELD`)}. ${otherWay} Its fields are: ${list(namesOf(sample))}.`,
  );
}

/** A field called `start` that lost to another name for the time was probably meant. */
export function startWarningOf({ inputs }: Plan, sample: Schema | undefined): string | undefined {
  const start = sample?.fields.find(({ name, children }) => plainName(name) === "start" && !children);
  if (!sample || !start || sample.timeCells.includes(start.cell)) return undefined;
  const { name, read } = inputs[sample.spec.input];
  if (read.time !== undefined) return undefined;
  return `${sample.spec.file}: the intervals begin at another field than ${start.name}; --time ${shellWord(`${name}=${start.name}`)} changes that`;
}
