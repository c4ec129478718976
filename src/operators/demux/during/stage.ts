// Puts together a demux by intervals.
import { didYouMean, quoted } from "../../../core/words.js";
import { boundsOf, orderRulesOf } from "../../../inputs/ports/port-options.js";
import type { Check } from "../../../inputs/ports/type-check.js";
import { outputPortOf } from "../../../outputs/description.js";
import { OutputPorts } from "../../../outputs/output-ports.js";
import { reviewMatching } from "../../align/diagnosis.js";
import { RowEnds } from "../../align/ends.js";
import type { Alignment } from "../../align/matcher.js";
import type { OperatorContext, Stage, StepOutcome } from "../../definition.js";
import type { DemuxValues } from "../options.js";
import { addOutputFor } from "./names.js";
import { DuringOperator } from "./operator.js";
import { INTERVAL_PORT } from "./ports.js";

type Context = OperatorContext<DemuxValues>;

export function createDuring(context: Context): Stage {
  const { clock, listener, mapper, plan, shifts, store } = context;
  const { otherwise } = plan.options;
  const margins = [plan.options.before, plan.options.after];
  const [before, after] = margins.map((margin) => (margin ? clock.ticksOf(margin) : 0n));
  const ends = new RowEnds(context, INTERVAL_PORT, margins.some(Boolean) ? { before, after } : undefined);
  const alignment = alignmentWith(context, ends);
  const outputs = new OutputPorts(context, {
    names: otherwise === undefined ? [] : [otherwise],
    ports: [outputPortOf(mapper, shifts, 0)],
    isShared: true,
    isOpenEnded: true,
    layout: "tagged",
    times: "first",
  });
  const operator = new DuringOperator(store.arena, alignment, listener, {
    before,
    otherwise: otherwise === undefined ? undefined : 0,
    admits: outputs.mayRefuse ? (row, chosen) => admits(context, outputs, row, chosen) : undefined,
  });
  const giveOutput: Check = (row) => void operator.outputs.set(row, addOutputFor(context, outputs, row));
  return {
    operator,
    outputs,
    order: alignment.ports,
    keyUse: outputs.keyUse,
    checksFor: (port) => (port === INTERVAL_PORT ? [ends.check, giveOutput] : []),
    review(outcome) {
      if (outcome.isOver) warnOfAbsentIntervals(context, outputs, outcome);
      return reviewMatching({ context, aligner: operator, matchesControls: false }, outcome);
    },
  };
}

function alignmentWith(context: Context, ends: RowEnds): Alignment {
  const [data, intervals] = orderRulesOf(context, context.clock, "keep");
  return {
    ports: [
      { ...data, match: "exact" },
      { ...intervals, match: "during", ends },
    ],
    how: "left",
    ...boundsOf(context.plan, context.clock),
  };
}

function admits({ accounts, store }: Context, outputs: OutputPorts, row: number, chosen: readonly number[]): boolean {
  for (const output of chosen) {
    const problem = outputs.problemOf(output, row);
    if (!problem) continue;
    accounts[0].refuse({ ...store.schemas.originOf(row), ...problem });
    return false;
  }
  return true;
}

function warnOfAbsentIntervals(context: Context, outputs: OutputPorts, { total }: StepOutcome): void {
  const { destinations, diagnostics, plan } = context;
  if (total[INTERVAL_PORT].read === 0 && total[0].read > 0)
    diagnostics.warn(`${plan.inputs[INTERVAL_PORT].name} has no rows, so there are no intervals`);
  for (const { path, port } of destinations.named) {
    if (port === undefined || outputs.numberOf(port) !== undefined) continue;
    const namesake = outputs.names.filter((name) => parseInt(name) === parseInt(port)).at(0);
    const hint = namesake ? `The one with that number is ${quoted(namesake)}.` : didYouMean(port, outputs.names);
    diagnostics.warn(`no interval is called ${quoted(port)}, so ${path} has no rows`, hint.trimEnd());
  }
}
