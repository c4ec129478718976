// The inputs of a join that are matched as intervals.
import { without } from "../../core/rows/fields.js";
import type { Schema } from "../../core/rows/schema.js";
import { endCellsOf, requireEnd, startWarningOf } from "../../inputs/intervals/end-fields.js";
import type { MappingContext, PortMapping, Projection } from "../../inputs/ports/mapping.js";
import { isLabelOf, type Plan } from "../../plan/plan.js";
import type { JoinValues } from "./options.js";

const ONLY_SOME = "If only some inputs are intervals, name those, as in --match NAME=during.";

export function isMatchedDuring({ inputs, options }: Plan<JoinValues>, input: number): boolean {
  const { every, how, match, ports } = options;
  const names = Array.isArray(ports) ? ports : inputs.map(({ name }) => name);
  const isOwn = (label: string) =>
    label === names[input] ||
    label === inputs[input].name ||
    (isLabelOf(label, inputs[input]) && !names.includes(label));
  const isMatched = input > 0 || every !== undefined || how === "outer";
  return ([...match.own].findLast(([label]) => isOwn(label))?.[1] ?? (isMatched && match.common)) === "during";
}

/** The same mapping of files, with the ends left out of the messages, unless `--fields` picks them. */
export function withoutEnds({ plan, samples }: MappingContext<JoinValues>, mapping: PortMapping): PortMapping {
  const holdsIntervals = ({ spec }: Schema) => plan.inputs[spec.input].read.holdsIntervals === true;
  const intervals = samples.flatMap((sample) => (sample && holdsIntervals(sample) ? sample : []));
  for (const sample of intervals) requireEnd(plan, sample, ONLY_SOME);
  const trimmed = <Message extends Projection>(message: Message, schema: Schema | undefined): Message => {
    if (!schema || !holdsIntervals(schema) || plan.inputs[schema.spec.input].fields) return message;
    const ends = endCellsOf(plan, schema).filter((cell) => !schema.timeCells.includes(cell));
    return { ...message, fields: without(message.fields, ends) };
  };
  return {
    ...mapping,
    warning: intervals.map((sample) => startWarningOf(plan, sample)).find(Boolean),
    ports: mapping.ports.map((port) => ({ ...port, template: trimmed(port.template, samples[port.input]) })),
    bind(schema) {
      const bound = mapping.bind(schema);
      return { ...bound, bindings: bound.bindings.map((binding) => trimmed(binding, schema)) };
    },
  };
}
