// Puts the times of all inputs under the first one's name, and in its spelling.
import { fieldNamed, leavesOf, without } from "../../core/rows/fields.js";
import type { Projection } from "../../inputs/ports/mapping.js";
import { type OutputDescription, outputPortOf } from "../../outputs/description.js";
import { JOINED_TIME } from "../../outputs/layouts/parts.js";
import type { OperatorContext } from "../definition.js";

export function describeMerge(context: OperatorContext): OutputDescription {
  const { mapper, plan, ports, samples, shifts } = context;
  const keepsSpelling = spellingsKept(context);
  const leadNames = timeNamesOf((ports.find((_, input) => samples[input]) ?? ports[0]).template);
  const isAlike = (input: number) =>
    isEmpty(context, input) ||
    (keepsSpelling[input] && !isMoved(context, input) && ports[input].template.timeCells.length === leadNames.length);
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

function isMoved({ drifts, shifts }: OperatorContext, input: number): boolean {
  return shifts[input] !== 0n || drifts[input] !== undefined;
}

/** An input that is only silent so far may yet bring times of any kind. */
function isEmpty({ profiles }: OperatorContext, input: number): boolean {
  return profiles[input].firstTime === undefined && !profiles[input].isProvisional;
}

/** For each input, whether its times can be written as they are spelt, and all be read alike from one column. */
function spellingsKept(context: OperatorContext): boolean[] {
  const { clock, plan, profiles } = context;
  const kinds = plan.inputs.map(({ date, read, wrap }, input) => {
    const isCompleted = date !== undefined || wrap !== undefined;
    const order = read.dateOrder ?? profiles[input].dateOrder;
    return [read.timePattern, order, clock.sources[input].first?.lacks, isCompleted && input].join();
  });
  const lead = clock.sources.indexOf(clock.lead);
  const kept = kinds.map((kind, input) => clock.readsLikeLead(input) && kind === kinds[lead]);
  const isMixed = kept.some((isKept, input) => !isEmpty(context, input) && (!isKept || isMoved(context, input)));
  // Times that only an option makes sense of cannot stand among others that are written in full.
  const { date, read, wrap } = plan.inputs[lead];
  return isMixed && (date ?? wrap ?? read.timePattern) !== undefined ? kept.fill(false) : kept;
}

function timeNamesOf({ fields, timeCells }: Projection): string[] {
  const leaves = leavesOf(fields);
  return timeCells.map((cell) => leaves.find((leaf) => leaf.cell === cell)?.path).filter((path) => path !== undefined);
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
