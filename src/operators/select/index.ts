import { refuseFirst } from "../../core/errors.js";
import { FUNCTION_GROUPS } from "../../core/expressions/functions/index.js";
import { PortType } from "../../core/messages/port-type.js";
import { didYouMean, list, quoted } from "../../core/words.js";
import { RowScope } from "../../inputs/fields/row-scope.js";
import { mapFiles } from "../../inputs/ports/files.js";
import { orderRulesOf, rangeOf } from "../../inputs/ports/port-options.js";
import { namesOf } from "../../inputs/ports/projection.js";
import { isMoved, type OutputDescription, outputPortOf } from "../../outputs/description.js";
import { OutputPorts } from "../../outputs/output-ports.js";
import type { Plan } from "../../plan/plan.js";
import type { OperatorContext, OperatorOf } from "../definition.js";
import {
  additionsOf,
  checkSelect,
  conditionOf,
  needsOrder,
  remembersRows,
  renamingsOf,
  SELECT_OPTIONS,
  type SelectValues,
} from "./options.js";
import { SelectOperator } from "./select.js";
import { Shapes } from "./shapes.js";

type Context = OperatorContext<SelectValues>;

export const SELECT: OperatorOf<"select", typeof SELECT_OPTIONS> = {
  name: "select",
  usage: "[[NAME=]FILE]",
  summary: "compute, filter and rename the fields of a stream",
  description:
    "Writes the rows of one input in the order they came, with fields added, picked and renamed. With no options it " +
    "only converts. Rows need to be in order of time only for a function that remembers.",
  sample: {
    files: { "power.csv": ["time,volts,amps", "1,12,0.5", "2,12,4"] },
    commandLine: "streamop select power.csv --add 'watts=volts * amps' --where 'watts > 10'",
    output: ["time,volts,amps,watts", "2,12,4,48"],
  },
  examples: [
    ["A computed field, where it is large", "streamop select imu.csv --add 'g=hypot(ax, ay, az)' --where 'g > 12'"],
    ["An alarm after 30 seconds over a limit", "streamop select log.csv --where 'rose(lasted(temp > 80, 30s))'"],
    ["Two fields of a table, as NDJSON", "streamop select log.csv --fields temp,rh --to ndjson"],
  ],
  options: SELECT_OPTIONS,
  functions: FUNCTION_GROUPS,
  check: checkSelect,
  warmUpOf: () => "onward",
  addsFields: addedNamesOf,
  ignoresOrder: (plan) => !needsOrder(plan),
  readsDates: ({ options }) => options.add.length > 0 || options.where !== undefined,
  mapPorts: (context) => mapFiles(context, { name: "select", least: 1 }),

  create(context) {
    const { accounts, clock, diagnostics, listener, plan, store } = context;
    const order = orderRulesOf(context, clock, "keep");
    const seesAll = remembersRows(plan);
    const scope = new RowScope(context);
    const shapes = new Shapes(
      plan,
      store.schemas,
      addedNamesOf(plan),
      renamingsOf(plan),
      context.findings.about("--rename"),
    );
    const outputs = new OutputPorts(context, describeSelect(context, shapes));
    const operator = new SelectOperator(
      {
        messages: store.arena,
        order: needsOrder(plan) ? order[0] : undefined,
        range: rangeOf(plan, clock),
        seesAll,
        listener,
      },
      {
        store,
        scope,
        shapes,
        additions: additionsOf(plan),
        condition: conditionOf(plan),
        outputs: outputs.mayRefuse ? outputs : undefined,
        refuse(row, problem) {
          accounts[0].refuse({ ...store.schemas.originOf(row), ...problem });
        },
      },
    );
    return {
      operator,
      outputs,
      order,
      keyUse: outputs.keyUse,
      retained: seesAll ? scope.memories : undefined,
      review({ run }) {
        scope.review();
        for (const name of run[0].used > 0 ? shapes.unseen : [])
          diagnostics.warn(`no record had the field ${quoted(name)} that --rename names`);
        return [];
      },
    };
  },
};

function addedNamesOf(plan: Plan<SelectValues>): string[] {
  return [...new Set(additionsOf(plan).map(({ name }) => name))];
}

function describeSelect(context: Context, shapes: Shapes): OutputDescription {
  const { mapper, plan, samples, shifts, store } = context;
  const own = outputPortOf(mapper, shifts, 0);
  const sample = samples[0] ?? store.schemas.add({ input: 0, file: "", names: ["time"], time: [0] });
  const { problem, projection } = shapes.of(sample.id);
  const altersTime = projection.timeCells.some((cell) => cell >= sample.cells);
  const stray = samples[0]?.isFixed ? shapes.unseen.at(0) : undefined;
  const names = [...namesOf(sample), ...addedNamesOf(plan)];
  refuseFirst([
    [problem, problem?.cause ?? "", problem?.fix ?? ""],
    [
      stray,
      `there is no field ${quoted(stray ?? "")} for --rename`,
      names.includes(stray ?? "")
        ? "--fields leaves it out."
        : `${didYouMean(stray ?? "", names)}The fields are: ${list(names)}.`,
    ],
    [
      altersTime && (isMoved(own) || plan.options.outputTime),
      `--add replaces the time, so ${own.hasDrift ? "--drift" : "--shift"} and --output-time could not write it`,
      "Give the new field another name, or do that in a step of its own, after then.",
    ],
  ]);
  const type = plan.options.add.length > 0 ? PortType.ANY : own.type;
  return {
    names: mapper.mapping.outputs,
    ports: [{ ...own, type, template: projection, projectionOf: shapes.projectionOf }],
    layout: "plain",
    times: "first",
    altersTime,
  };
}
