// One input for each port, or for each few controls.
import { UsageError } from "../../errors.js";
import { PortType } from "../../operators/port-type.js";
import { leavesOf, NO_CELL } from "../../rows/fields.js";
import type { Shape } from "../../rows/shape.js";
import { quoted } from "../../words.js";
import { guessedMessage, messageOf, valueFieldsOf } from "../message.js";
import { rosterOf } from "../roster.js";
import { parseRoutes } from "../../expressions/routes.js";
import type { Port, Tap, Wiring, WiringContext } from "../wiring.js";

export function wireFiles(context: WiringContext): Wiring {
  const { plan } = context;
  const { options, inputs } = plan;
  if (plan.command === "join") {
    const { names, types } = rosterOf(plan, [inputs.length, "the inputs give"], false);
    const outputs = Array.isArray(options.ports) ? names : inputs.map(({ name }) => name);
    const ports = inputs.map((_, input) => ({ ...wholeInputPort(context, input, types[input]), name: outputs[input] }));
    return { way: "files", ports, outputs, tap: (shape) => wholeRowTap(context, shape) };
  }
  if (options.route.length === 0 && options.splitBy === undefined) return wireControls(context);
  const routes = parseRoutes(options.route);
  const { names, types } = rosterOf(plan, routes.length > 0 ? [routes.length, "the routes give"] : undefined, true);
  if (Array.isArray(options.ports) && routes.some(({ name }) => name)) {
    throw new UsageError("the outputs are named both by --ports and by --route NAME=", "Name them in one place.");
  }
  return {
    way: "files",
    ports: inputs.map((_, input) => wholeInputPort(context, input, input === 0 ? types[0] : PortType.ANY)),
    outputs: routes.map(({ name }, index) => name ?? names[index]),
    tap: (shape) => wholeRowTap(context, shape),
  };
}

function wholeInputPort({ plan, samples }: WiringContext, input: number, type: PortType): Port {
  const { name, port, fields = [] } = plan.inputs[input];
  const sample = samples[input];
  const template = sample ? messageOf(plan, sample, []) : guessedMessage(undefined, fields);
  return { id: port, name, input, type, template, isCertain: sample?.isJson === false };
}

function wholeRowTap({ plan }: WiringContext, shape: Shape): Tap {
  return { outlets: [{ ...messageOf(plan, shape, []), port: shape.spec.input, presence: [] }] };
}

function wireControls(context: WiringContext): Wiring {
  const { plan, samples } = context;
  const controlsIn = (shape: Shape) => leavesOf(valueFieldsOf(plan, shape, messageOf(plan, shape, [])));
  const controls = plan.inputs.flatMap(({ isControl, name, fields }, input) => {
    const sample = samples[input];
    // An input that has nothing in it yet stands for one control, whatever that turns out to be called.
    const ids = !isControl ? [] : sample ? controlsIn(sample).map(({ id }) => id) : (fields ?? [undefined]);
    if (isControl && ids.length === 0) throw new UsageError(`the control ${name} has no field but its time`);
    return ids.map((id) => ({ input, id }));
  });
  const { names, types } = rosterOf(plan, [controls.length, "the --control inputs give"], false);
  const data = wholeInputPort(context, 0, types[0]);
  const ports = controls.map(({ input }, index) => ({
    ...data,
    id: `c${index + 1}`,
    name: `c${index + 1}`,
    input,
    type: PortType.BOOLEAN,
  }));

  function tap(shape: Shape): Tap {
    if (shape.spec.input === 0) return wholeRowTap(context, shape);
    const result: Required<Pick<Tap, "outlets" | "strays">> = { outlets: [], strays: [] };
    controlsIn(shape).forEach(({ id, cell }, position) => {
      const index = controls.findIndex(
        (control) => control.input === shape.spec.input && (control.id ?? (position === 0 && id)) === id,
      );
      const problem = {
        cause: `the control ${quoted(id)} is not in the first record`,
        fix: "List all the controls with --fields.",
      };
      if (cell === NO_CELL) return;
      if (index < 0) result.strays.push({ cell, problem });
      else result.outlets.push({ fields: [], timeCells: [], port: index + 1, presence: [cell], control: { cell } });
    });
    return result;
  }

  return { way: "files", ports: [data, ...ports], outputs: names, tap };
}
