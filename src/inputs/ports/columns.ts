// One input, in which the fields i1…iN or c1…cN feed the ports.
import { UsageError } from "../../core/errors.js";
import { type Field, fieldNamed, leavesOf, NO_CELL, without } from "../../core/rows/fields.js";
import type { Schema } from "../../core/rows/schema.js";
import { list } from "../../core/words.js";
import type { Plan } from "../../plan/plan.js";
import type { Binding, Bindings, MappingContext, PortMapping } from "./mapping.js";
import { portListOf, portsOfOneInput } from "./port-list.js";
import { cellOrNone, guessedProjection, namesOf, projectionOf, valueFieldsOf } from "./projection.js";

const CONTROLS_FIELD = "controls";

export function mapColumns({ plan, samples: [sample] }: MappingContext): PortMapping {
  const isJoin = plan.command === "join";
  const isTable = sample?.isJson === false;
  if (isJoin && plan.inputs[0].fields) {
    throw new UsageError("--fields cannot apply where each port is one column", "Leave it out.");
  }
  const highest = isTable ? Math.max(0, ...portFieldsOf(plan, sample).map(([number]) => number)) : 0;
  const portList = portListOf(plan, highest > 0 ? [highest, "the header gives"] : undefined, !sample);
  const bind = (schema: Schema) => (isJoin ? joinBindings : demuxBindings)(plan, schema, portList.count);
  const bindings = sample ? bind(sample).bindings : [];
  const ports = portsOfOneInput(plan, portList).map((port, index) => {
    const binding = bindings.find((candidate) => candidate.port === index);
    // A table of controls alone has no data, which is odd but not wrong.
    if (isTable && !binding && (isJoin || index > 0)) throw noColumn(sample, port.id, isJoin);
    return { ...port, template: binding ?? guessedProjection(sample, ["value"]), isCertain: isTable };
  });
  const used = bindings.flatMap(({ fields }) => cellsOf(fields));
  const unused = sample && isJoin ? without(sample.fields, [...used, ...sample.timeCells]).map(({ name }) => name) : [];
  const warning =
    unused.length > 0 ? `${sample?.spec.file}: fields that feed no port are left out: ${list(unused)}` : undefined;
  return { way: "columns", ports, outputs: portList.names, bind, warning };
}

/** A table has all its ports in its header, but the first JSON record need only have one of them. */
export function hasPortColumns(plan: Plan, sample: Schema): boolean {
  return portFieldsOf(plan, sample).some(([number]) => number > 1 || sample.isJson);
}

function noColumn(sample: Schema, id: string, isJoin: boolean): UsageError {
  const otherWays = isJoin
    ? "Give a second input, or --port-field"
    : "Use --control, --route or --split-by, or --port-field";
  return new UsageError(
    `${sample.spec.file} has neither a port field nor a column ${id}`,
    `${otherWays} if a field holds the port. Its fields are: ${list(namesOf(sample))}.`,
  );
}

/** The fields that are named after ports, each with the port's number. */
function portFieldsOf({ command, options }: Plan, schema: Schema): [number, Field][] {
  const pattern = command === "join" ? /^[io]([1-9]\d*)$/i : /^c([1-9]\d*)$/i;
  const names = command === "join" && Array.isArray(options.ports) ? options.ports : [];
  return schema.fields.flatMap((field): [number, Field][] => {
    const number = names.indexOf(field.name) + 1 || Number(pattern.exec(field.name)?.[1]);
    return number > 0 ? [[number, field]] : [];
  });
}

function cellsOf(fields: readonly Field[]): number[] {
  return leavesOf(fields).flatMap(({ cell }) => (cell === NO_CELL ? [] : [cell]));
}

function straysOf(portFields: [number, Field][], count: number): Bindings["strays"] {
  return portFields
    .filter(([number]) => number > count)
    .flatMap(([, field]) => {
      const problem = { cause: `there is no port ${field.name}`, fix: `There are ${count}; --ports sets the number.` };
      return cellsOf([field]).map((cell) => ({ cell, problem }));
    });
}

function joinBindings(plan: Plan, schema: Schema, count: number): Bindings {
  const portFields = portFieldsOf(plan, schema);
  const { timeCells } = schema;
  const kept = [...timeCells, ...(plan.options.by === undefined ? [] : cellOrNone(schema, plan.options.by))];
  const shared = without(schema.fields, cellsOf(without(schema.fields, kept)));
  const bindings = portFields
    .filter(([number]) => number <= count)
    .map(([number, field]) => {
      const fields = [...shared, fieldNamed("value", field.cell, field.children)];
      return { fields, timeCells, port: number - 1, presence: cellsOf([field]) };
    });
  return { bindings, strays: straysOf(portFields, count) };
}

function demuxBindings(plan: Plan, schema: Schema, count: number): Bindings {
  const portFields = portFieldsOf(plan, schema);
  const array = portFields.length === 0 ? cellOrNone(schema, CONTROLS_FIELD) : [];
  const control = (port: number, where: Required<Binding>["control"]): Binding => ({
    fields: [],
    timeCells: [],
    port,
    presence: [where.cell],
    control: where,
  });
  const nested = portFields.find(([, { children }]) => children);
  if (nested) return { bindings: [], problem: { cause: `the control ${nested[1].name} is an object, not a boolean` } };
  const bindings = [
    ...portFields.filter(([number]) => number <= count).map(([number, { cell }]) => control(number, { cell })),
    ...array.flatMap((cell) => Array.from({ length: count }, (_, element) => control(element + 1, { cell, element }))),
  ];
  const served = [...portFields.map(([, { cell }]) => cell), ...array];
  const presence = cellsOf(
    valueFieldsOf(plan, schema, { fields: without(schema.fields, served), timeCells: schema.timeCells }),
  );
  if (presence.length > 0) bindings.unshift({ ...projectionOf(plan, schema, served), port: 0, presence });
  return { bindings, strays: straysOf(portFields, count) };
}
