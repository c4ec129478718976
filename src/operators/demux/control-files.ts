// Controls that are the fields of other files.
import { UsageError } from "../../core/errors.js";
import { PortType } from "../../core/messages/port-type.js";
import { leavesOf, NO_CELL } from "../../core/rows/fields.js";
import type { Schema } from "../../core/rows/schema.js";
import { quoted } from "../../core/words.js";
import { bindWholeRow, wholeInputPort } from "../../inputs/ports/files.js";
import type { Binding, Bindings, MappingContext, PortMapping, PortSpec } from "../../inputs/ports/mapping.js";
import { portListOf } from "../../inputs/ports/port-list.js";
import { projectionOf, valueFieldsOf } from "../../inputs/ports/projection.js";
import { DEMUX_PORTS } from "./routing.js";

/** An option may call it by the name or the number of its output. */
export function controlPort(index: number, output: string, input: number): PortSpec {
  const id = `c${index + 1}`;
  return { id, name: id, aliases: [output, `o${index + 1}`], isControl: true, input, type: PortType.BOOLEAN };
}

export function bindControl(port: number, cell: number, element?: number): Binding {
  return { fields: [], timeCells: [], port, presence: [cell], control: { cell, element } };
}

export function mapControlFiles(context: MappingContext): PortMapping {
  const { plan, samples } = context;
  const controlsIn = (schema: Schema) => leavesOf(valueFieldsOf(plan, schema, projectionOf(plan, schema, [])));
  const controls = plan.inputs.flatMap(({ isControl, name, fields }, input) => {
    const sample = samples[input];
    // An input that has nothing in it yet stands for one control, whatever that turns out to be called.
    const ids = !isControl ? [] : sample ? controlsIn(sample).map(({ id }) => id) : (fields ?? [undefined]);
    if (isControl && ids.length === 0) throw new UsageError(`the control ${name} has no field but its time`);
    return ids.map((id) => ({ input, id }));
  });
  const { names, types } = portListOf(plan, DEMUX_PORTS, [controls.length, "the --control inputs give"]);
  const data = wholeInputPort(context, 0, types[0]);
  const ports = controls.map(({ input }, index) => ({ ...data, ...controlPort(index, names[index], input) }));

  function bind(schema: Schema): Bindings {
    if (schema.spec.input === 0) return bindWholeRow(context, schema);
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
      else result.bindings.push(bindControl(index + 1, cell));
    });
    return result;
  }

  return { way: "files", ports: [data, ...ports], outputs: names, bind };
}
