// Puts the times of all inputs under the first one's name, and in its spelling.
import { fieldNamed, leavesOf, without } from "../../core/rows/fields.js";
import type { Projection } from "../../inputs/ports/mapping.js";
import { type OutputDescription, outputPortOf } from "../../outputs/description.js";
import { JOINED_TIME } from "../../outputs/layouts/parts.js";
import type { OperatorContext } from "../definition.js";

export function describeMerge(context: OperatorContext): OutputDescription {
  const { clock, mapper, plan, ports, samples, shifts } = context;
  const lead = Math.max(
    0,
    samples.findIndex((sample) => sample !== undefined),
  );
  const keepsSpelling = ports.map(
    (_, input) => clock.readsLikeLead(input) && spellingKindOf(context, input) === spellingKindOf(context, lead),
  );
  const leadNames = timeNamesOf(ports[lead].template);
  const isAlike = (input: number) =>
    !samples[input] ||
    (keepsSpelling[input] && shifts[input] === 0n && ports[input].template.timeCells.length === leadNames.length);
  // A time in several fields can stay so only if every input has it so.
  const names = leadNames.length === 1 || ports.every((_, input) => isAlike(input)) ? leadNames : [JOINED_TIME];
  return {
    names: mapper.mapping.outputs,
    ports: ports.map((_, input) => {
      const own = outputPortOf(mapper, shifts, input);
      const rename = (projection: Projection) => withTimeCalled(projection, names, plan.inputs[input].name);
      const time = isAlike(input) && names === leadNames ? "same" : "respelt";
      return {
        ...own,
        time,
        template: rename(own.template),
        projectionOf: (schema) => rename(own.projectionOf(schema)),
      };
    }),
    layout: "tagged",
    times: "any",
    keepsSpelling,
  };
}

/** What else must be the same for two inputs' times to be read alike from one column. */
function spellingKindOf({ clock, plan, profiles }: OperatorContext, input: number): string {
  const { date, read, wrap } = plan.inputs[input];
  const { first } = clock.sources[input];
  const isCompleted = date !== undefined || wrap !== undefined;
  return [read.timePattern, read.dateOrder ?? profiles[input].dateOrder, first?.lacks, isCompleted && input].join();
}

function timeNamesOf({ fields, timeCells }: Projection): string[] {
  const leaves = leavesOf(fields);
  return timeCells.flatMap((cell) => leaves.find((leaf) => leaf.cell === cell)?.path ?? []);
}

/** A field that already has one of the names gets its input's name in front. */
function withTimeCalled(projection: Projection, names: readonly string[], inputName: string): Projection {
  if (timeNamesOf(projection).join() === names.join()) return projection;
  const { fields, timeCells } = projection;
  const times = names.map((name, part) => fieldNamed(name, timeCells[part]));
  const others = without(fields, timeCells).map((field) =>
    names.includes(field.name) ? fieldNamed(`${inputName}.${field.name}`, field.cell, field.children) : field,
  );
  const at = Math.max(
    0,
    fields.findIndex(({ cell }) => timeCells.includes(cell)),
  );
  return { fields: others.toSpliced(at, 0, ...times), timeCells: timeCells.slice(0, names.length) };
}
