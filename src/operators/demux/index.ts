import { FUNCTION_GROUPS } from "../../core/expressions/functions/index.js";
import { Range } from "../../core/messages/range.js";
import { duplicateWarning } from "../../inputs/ports/labels.js";
import { type OutputDescription, outputPortOf } from "../../outputs/description.js";
import { OutputPorts } from "../../outputs/output-ports.js";
import { alignmentOf } from "../align/alignment.js";
import { reviewMatching, tallyOf } from "../align/diagnosis.js";
import type { Alignment } from "../align/matcher.js";
import type { OperatorContext, OperatorOf } from "../definition.js";
import { warnOfAbsentControls, warnOfRouteFields } from "./advice.js";
import { ByControls } from "./by-controls.js";
import { ByExpressions } from "./by-expressions.js";
import { ByField } from "./by-field.js";
import type { Chooser } from "./chooser.js";
import { DemuxOperator } from "./demux.js";
import { noControlWarning } from "./drops.js";
import { createDuring } from "./during/stage.js";
import { checkDemux, DEMUX_OPTIONS, demuxMatchingOf, type DemuxValues, isUnaligned } from "./options.js";
import { mapDemuxPorts } from "./ports.js";
import { RowRouter } from "./router.js";
import type { Router } from "./routing.js";
import { Splitter } from "./splitter.js";

export const DEMUX: OperatorOf<"demux", typeof DEMUX_OPTIONS> = {
  name: "demux",
  usage: "[[NAME=]FILE]",
  summary: "route a stream by controls, expressions, a field or intervals",
  description:
    "Sends each data message to every output whose control is true at its time. With --ports N, one input has " +
    "the data on port i1 and the controls on c1 to cN, and the outputs are o1 to oN. No FILE, or -, is standard input. " +
    "Memory stays flat while the data and its controls keep pace.",
  sample: {
    files: {
      "messages.ndjson": [
        '{"port":"i1","time":100,"value":21.50}',
        '{"port":"c1","time":100,"value":true}',
        '{"port":"c2","time":100,"value":false}',
        '{"port":"c3","time":100,"value":true}',
      ],
    },
    commandLine: "streamop demux --ports 3 < messages.ndjson",
    output: ['{"port":"o1","time":100,"value":21.50}', '{"port":"o3","time":100,"value":21.50}'],
  },
  examples: [
    ["Messages tagged i1, c1, c2 and c3", "cat messages.ndjson | streamop demux --ports 3"],
    ["By flags that change now and then", "streamop demux imu.csv --control mode.csv --hold --out-dir parts"],
    ["By an expression", "streamop demux log.csv --route 'hot=temp > 30' --otherwise rest"],
    ["One file for each device", "streamop demux log.ndjson --split-by id --out-dir devices"],
    [
      "Two seconds around each event",
      "streamop demux imu.csv --during events.csv --before 1s --after 1s --out-dir cuts",
    ],
  ],
  options: DEMUX_OPTIONS,
  functions: FUNCTION_GROUPS,
  controlOption: "control",
  intervalOption: "during",
  holdsIntervals: ({ inputs, options }, input) => options.during.length > 0 && inputs[input].isControl,
  check: checkDemux,
  warmUpOf: ({ options }) => (options.during.length > 0 ? undefined : "onward"),
  awaitsPorts: ({ options }) => !isUnaligned(options),
  readsDates: ({ options }) => options.route.length > 0,
  mapPorts: mapDemuxPorts,

  create(context) {
    if (context.plan.options.during.length > 0) return createDuring(context);
    const { listener, mapper, plan, shifts, store } = context;
    const settled = alignmentOf(context, demuxMatchingOf(plan));
    const hasOwnControls = mapper.mapping.way === "columns" && shifts.every((shift) => shift === shifts[0]);
    const alignment = {
      ...settled,
      matchesOwn: hasOwnControls && settled.ports.some(({ duplicates }) => duplicates === "keep"),
    };
    const outputs = new OutputPorts(context, describeDemux(context));
    const chooser = chooserOf(context, outputs, hasOwnControls);
    const router = routerOf(context, outputs, chooser);
    const operator = isUnaligned(plan.options)
      ? splitterOf(context, alignment, router, chooser.retained !== undefined)
      : new DemuxOperator(store.arena, alignment, listener, router);
    return {
      operator,
      outputs,
      order: alignment.ports,
      keyUse: outputs.keyUse,
      retained: chooser.retained,
      tally: operator instanceof Splitter ? undefined : tallyOf(operator),
      keepsEmptyData: alignment.ports.every(({ match }) => match === "exact"),
      streamsOf: operator instanceof Splitter ? chooser.streamsOf : undefined,
      explainDrop(port, reason) {
        if (reason === "duplicate") return duplicateWarning(context, alignment.ports[port], port, port === 0);
        return reason === "no-control" ? noControlWarning({ ...context, alignment }) : undefined;
      },
      review(outcome) {
        warnOfRouteFields(context, chooser);
        if (outcome.isOver) warnOfAbsentControls(context, outcome.total);
        return operator instanceof Splitter
          ? []
          : reviewMatching({ context, aligner: operator, matchesControls: true }, outcome);
      },
    };
  },
};

function describeDemux({ mapper, plan, shifts }: OperatorContext<DemuxValues>): OutputDescription {
  const { otherwise, splitBy } = plan.options;
  return {
    names: [...mapper.mapping.outputs, ...(otherwise === undefined ? [] : [otherwise])],
    ports: [outputPortOf(mapper, shifts, 0)],
    isShared: true,
    isOpenEnded: splitBy !== undefined,
    layout: "tagged",
    times: "first",
  };
}

function chooserOf(context: OperatorContext<DemuxValues>, outputs: OutputPorts, hasOwnControls: boolean): Chooser {
  const { route, splitBy } = context.plan.options;
  if (splitBy !== undefined)
    return new ByField(splitBy, context.store.schemas, outputs, context.findings.about("--split-by"));
  return route.length > 0
    ? new ByExpressions(context)
    : new ByControls(context.mapper, hasOwnControls, context.store.schemas);
}

/** Routes that remember need all rows in order, which leaves each output only its duplicates to judge. */
function splitterOf(context: OperatorContext, alignment: Alignment, router: Router, remembers: boolean): Splitter {
  const [rules] = alignment.ports;
  const port = {
    messages: context.store.arena,
    order: remembers ? { ...rules, duplicates: "keep" as const } : undefined,
    range: new Range(alignment.since, alignment.until),
    seesAll: remembers,
    listener: context.listener,
  };
  return new Splitter(port, remembers ? { ...rules, lateness: 0n, maxJump: undefined } : rules, router);
}

function routerOf(
  { accounts, plan, store }: OperatorContext<DemuxValues>,
  outputs: OutputPorts,
  chooser: Chooser,
): Router {
  return new RowRouter({
    chooser,
    otherwise: plan.options.otherwise === undefined ? undefined : outputs.names.length - 1,
    outputProblem: outputs.mayRefuse ? (output, row) => outputs.problemOf(output, row) : undefined,
    refuse(row, problem) {
      accounts[0].refuse({ ...store.schemas.originOf(row), ...problem });
    },
  });
}
