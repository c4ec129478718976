// One input, in which the fields i1…iN or c1…cN feed the ports.
import { UsageError } from "../../errors.js";
import type { Plan } from "../../plan/plan.js";
import { type Field, fieldNamed, leavesOf, NO_CELL, without } from "../../rows/fields.js";
import type { Shape } from "../../rows/shape.js";
import { list } from "../../words.js";
import { cellOrNone, guessedMessage, messageOf, namesOf, valueFieldsOf } from "../message.js";
import { portsOfOneInput, rosterOf } from "../roster.js";
import type { Outlet, Tap, Wiring, WiringContext } from "../wiring.js";

const CONTROLS_FIELD = "controls";

export function wireColumns({ plan, samples: [sample] }: WiringContext): Wiring {
  const isJoin = plan.command === "join";
  const isTable = sample?.isJson === false;
  if (isJoin && plan.inputs[0].fields) {
    throw new UsageError("--fields cannot apply where each port is one column", "Leave it out.");
  }
  const highest = isTable ? Math.max(0, ...portFieldsOf(plan, sample).map(([number]) => number)) : 0;
  const roster = rosterOf(plan, highest > 0 ? [highest, "the header gives"] : undefined, !sample);
  const tap = (shape: Shape) => (isJoin ? joinTap : demuxTap)(plan, shape, roster.count);
  const outlets = sample ? tap(sample).outlets : [];
  const ports = portsOfOneInput(plan, roster).map((port, index) => {
    const outlet = outlets.find((candidate) => candidate.port === index);
    // A table of controls alone has no data, which is odd but not wrong.
    if (isTable && !outlet && (isJoin || index > 0)) throw noColumn(sample, port.id, isJoin);
    return { ...port, template: outlet ?? guessedMessage(sample, ["value"]), isCertain: isTable };
  });
  const used = outlets.flatMap(({ fields }) => cellsOf(fields));
  const unused = sample && isJoin ? without(sample.fields, [...used, ...sample.timeCells]).map(({ name }) => name) : [];
  const warning =
    unused.length > 0 ? `${sample?.spec.file}: fields that feed no port are left out: ${list(unused)}` : undefined;
  return { way: "columns", ports, outputs: roster.names, tap, warning };
}

/** A table has all its ports in its header, but the first JSON record need only have one of them. */
export function hasPortColumns(plan: Plan, sample: Shape): boolean {
  return portFieldsOf(plan, sample).some(([number]) => number > 1 || sample.isJson);
}

function noColumn(sample: Shape, id: string, isJoin: boolean): UsageError {
  const otherWays = isJoin
    ? "Give a second input, or --port-field"
    : "Use --control, --route or --split-by, or --port-field";
  return new UsageError(
    `${sample.spec.file} has neither a port field nor a column ${id}`,
    `${otherWays} if a field holds the port. Its fields are: ${list(namesOf(sample))}.`,
  );
}

/** The fields that are named after ports, each with the port's number. */
function portFieldsOf({ command, options }: Plan, shape: Shape): [number, Field][] {
  const pattern = command === "join" ? /^[io]([1-9]\d*)$/i : /^c([1-9]\d*)$/i;
  const names = command === "join" && Array.isArray(options.ports) ? options.ports : [];
  return shape.fields.flatMap((field): [number, Field][] => {
    const number = names.indexOf(field.name) + 1 || Number(pattern.exec(field.name)?.[1]);
    return number > 0 ? [[number, field]] : [];
  });
}

function cellsOf(fields: readonly Field[]): number[] {
  return leavesOf(fields).flatMap(({ cell }) => (cell === NO_CELL ? [] : [cell]));
}

function straysOf(portFields: [number, Field][], count: number): Tap["strays"] {
  return portFields
    .filter(([number]) => number > count)
    .flatMap(([, field]) => {
      const problem = { cause: `there is no port ${field.name}`, fix: `There are ${count}; --ports sets the number.` };
      return cellsOf([field]).map((cell) => ({ cell, problem }));
    });
}

function joinTap(plan: Plan, shape: Shape, count: number): Tap {
  const portFields = portFieldsOf(plan, shape);
  const { timeCells } = shape;
  const kept = [...timeCells, ...(plan.options.by === undefined ? [] : cellOrNone(shape, plan.options.by))];
  const shared = without(shape.fields, cellsOf(without(shape.fields, kept)));
  const outlets = portFields
    .filter(([number]) => number <= count)
    .map(([number, field]) => {
      const fields = [...shared, fieldNamed("value", field.cell, field.children)];
      return { fields, timeCells, port: number - 1, presence: cellsOf([field]) };
    });
  return { outlets, strays: straysOf(portFields, count) };
}

function demuxTap(plan: Plan, shape: Shape, count: number): Tap {
  const portFields = portFieldsOf(plan, shape);
  const array = portFields.length === 0 ? cellOrNone(shape, CONTROLS_FIELD) : [];
  const control = (port: number, where: Required<Outlet>["control"]): Outlet => ({
    fields: [],
    timeCells: [],
    port,
    presence: [where.cell],
    control: where,
  });
  const nested = portFields.find(([, { children }]) => children);
  if (nested) return { outlets: [], problem: { cause: `the control ${nested[1].name} is an object, not a boolean` } };
  const outlets = [
    ...portFields.filter(([number]) => number <= count).map(([number, { cell }]) => control(number, { cell })),
    ...array.flatMap((cell) => Array.from({ length: count }, (_, element) => control(element + 1, { cell, element }))),
  ];
  const served = [...portFields.map(([, { cell }]) => cell), ...array];
  const presence = cellsOf(
    valueFieldsOf(plan, shape, { fields: without(shape.fields, served), timeCells: shape.timeCells }),
  );
  if (presence.length > 0) outlets.unshift({ ...messageOf(plan, shape, served), port: 0, presence });
  return { outlets, strays: straysOf(portFields, count) };
}
