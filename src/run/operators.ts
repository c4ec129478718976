// Each command's operator, with the writer that spells its results.
import { DemuxWriter } from "../encode/demux-writer.js";
import { JoinWriter } from "../encode/join-writer.js";
import type { Writer, WriterContext } from "../encode/writer.js";
import { Aligner } from "../operators/aligner.js";
import { Demux } from "../operators/demux.js";
import type { DropListener } from "../operators/ledger.js";
import type { Operator } from "../operators/operator.js";
import { Splitter } from "../operators/splitter.js";
import type { Alignment } from "../operators/track.js";
import { isUnaligned } from "../plan/conflicts.js";
import type { FeedParts } from "../ports/feed.js";
import { ByControls } from "../route/by-controls.js";
import { ByExpressions, type ExpressionContext } from "../route/by-expressions.js";
import { ByField } from "../route/by-field.js";
import type { Chooser } from "../route/chooser.js";
import { RowRouter } from "../route/router.js";
import { memory } from "../rows/kernel.js";

export interface OperatorContext extends WriterContext, ExpressionContext {
  alignment: Alignment;
  listener: DropListener;
}

export interface Assembly extends Pick<FeedParts, "outputCheck"> {
  operator: Operator;
  writer: Writer;
  chooser?: Chooser;
  /** The streams that judge the order of a row, where those are not its ports. */
  streamsOf?: (row: number) => string[];
}

export const OPERATORS = { join: assembleJoin, demux: assembleDemux };

function assembleJoin(context: OperatorContext): Assembly {
  const operator = new Aligner(memory, context.alignment, context.listener);
  const writer = new JoinWriter(context, operator.track);
  return { operator, writer, outputCheck: (port, shape) => writer.outputCheck(port, shape) };
}

function assembleDemux(context: OperatorContext): Assembly {
  const { inputs, listener, plan, shifts, store, taps } = context;
  const hasOwnControls = taps.wiring.way === "columns" && shifts.every((shift) => shift === shifts[0]);
  const keepsRepeats = context.alignment.ports.some(({ duplicates }) => duplicates === "keep");
  const alignment = { ...context.alignment, matchesOwn: hasOwnControls && keepsRepeats };
  const { otherwise, route, splitBy } = plan.options;
  const writer: DemuxWriter = new DemuxWriter(context, () => operator.deliveries);
  const addOutput = (name: string) => {
    writer.addOutput(name);
  };
  taps.wiring.outputs.forEach(addOutput);
  if (otherwise !== undefined) addOutput(otherwise);
  let chooser: Chooser;
  if (splitBy !== undefined) chooser = new ByField(splitBy, store.shapes, writer.names, addOutput);
  else chooser = route.length > 0 ? new ByExpressions(context, store.shapes) : new ByControls(taps, hasOwnControls);
  const router = new RowRouter({
    chooser,
    otherwise: otherwise === undefined ? undefined : writer.names.length - 1,
    outputProblem: writer.outputProblem,
    refuse(row, problem) {
      inputs[0].refuse({ ...store.shapes.originOf(row), ...problem });
    },
  });
  const operator = new (isUnaligned(plan.options) ? Splitter : Demux)(memory, alignment, listener, router);
  return {
    operator,
    writer,
    chooser,
    outputCheck: () => undefined,
    streamsOf: isUnaligned(plan.options) ? chooser.streamsOf : undefined,
  };
}
