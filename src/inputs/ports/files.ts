// One input for each port, or for each few controls.
import { UsageError } from "../../core/errors.js";
import { PortType } from "../../core/messages/port-type.js";
import { leavesOf, NO_CELL } from "../../core/rows/fields.js";
import type { Schema } from "../../core/rows/schema.js";
import { quoted } from "../../core/words.js";
import { parseRoutes } from "../../operators/demux/routes.js";
import type { Bindings, MappingContext, Port, PortMapping } from "./mapping.js";
import { portListOf } from "./port-list.js";
import { guessedProjection, projectionOf, valueFieldsOf } from "./projection.js";

export function mapFiles(context: MappingContext): PortMapping {
  const { plan } = context;
  const { options, inputs } = plan;
  if (plan.command === "join") {
    const { names, types } = portListOf(plan, [inputs.length, "the inputs give"], false);
    const outputs = Array.isArray(options.ports) ? names : inputs.map(({ name }) => name);
    const ports = inputs.map((_, input) => ({ ...wholeInputPort(context, input, types[input]), name: outputs[input] }));
    return { way: "files", ports, outputs, bind: (schema) => wholeRowBindings(context, schema) };
  }
  if (options.route.length === 0 && options.splitBy === undefined) return mapControls(context);
  const routes = parseRoutes(options.route);
  const { names, types } = portListOf(plan, routes.length > 0 ? [routes.length, "the routes give"] : undefined, true);
  if (Array.isArray(options.ports) && routes.some(({ name }) => name)) {
    throw new UsageError("the outputs are named both by --ports and by --route NAME=", "Name them in one place.");
  }
  return {
    way: "files",
    ports: inputs.map((_, input) => wholeInputPort(context, input, input === 0 ? types[0] : PortType.ANY)),
    outputs: routes.map(({ name }, index) => name ?? names[index]),
    bind: (schema) => wholeRowBindings(context, schema),
  };
}

function wholeInputPort({ plan, samples }: MappingContext, input: number, type: PortType): Port {
  const { name, port, fields = [] } = plan.inputs[input];
  const sample = samples[input];
  const template = sample ? projectionOf(plan, sample, []) : guessedProjection(undefined, fields);
  return { id: port, name, input, type, template, isCertain: sample?.isJson === false };
}

function wholeRowBindings({ plan }: MappingContext, schema: Schema): Bindings {
  return { bindings: [{ ...projectionOf(plan, schema, []), port: schema.spec.input, presence: [] }] };
}

function mapControls(context: MappingContext): PortMapping {
  const { plan, samples } = context;
  const controlsIn = (schema: Schema) => leavesOf(valueFieldsOf(plan, schema, projectionOf(plan, schema, [])));
  const controls = plan.inputs.flatMap(({ isControl, name, fields }, input) => {
    const sample = samples[input];
    // An input that has nothing in it yet stands for one control, whatever that turns out to be called.
    const ids = !isControl ? [] : sample ? controlsIn(sample).map(({ id }) => id) : (fields ?? [undefined]);
    if (isControl && ids.length === 0) throw new UsageError(`the control ${name} has no field but its time`);
    return ids.map((id) => ({ input, id }));
  });
  const { names, types } = portListOf(plan, [controls.length, "the --control inputs give"], false);
  const data = wholeInputPort(context, 0, types[0]);
  const ports = controls.map(({ input }, index) => ({
    ...data,
    id: `c${index + 1}`,
    name: `c${index + 1}`,
    input,
    type: PortType.BOOLEAN,
  }));

  function bind(schema: Schema): Bindings {
    if (schema.spec.input === 0) return wholeRowBindings(context, schema);
    const result: Required<Pick<Bindings, "bindings" | "strays">> = { bindings: [], strays: [] };
    controlsIn(schema).forEach(({ id, cell }, position) => {
      const index = controls.findIndex(
        (control) => control.input === schema.spec.input && (control.id ?? (position === 0 && id)) === id,
      );
      const problem = {
        cause: `the control ${quoted(id)} is not in the first record`,
        fix: "List all the controls with --fields.",
      };
      if (cell === NO_CELL) return;
      if (index < 0) result.strays.push({ cell, problem });
      else result.bindings.push({ fields: [], timeCells: [], port: index + 1, presence: [cell], control: { cell } });
    });
    return result;
  }

  return { way: "files", ports: [data, ...ports], outputs: names, bind };
}
