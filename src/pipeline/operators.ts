// Each command's operator, with the writer that spells its results.
import type { DropListener } from "../core/messages/ledger.js";
import type { Operator } from "../core/messages/operator.js";
import { memory } from "../core/rows/arena.js";
import type { DispatcherParts } from "../inputs/ports/dispatcher.js";
import { Aligner } from "../operators/align/aligner.js";
import type { Alignment } from "../operators/align/matcher.js";
import { ByControls } from "../operators/demux/by-controls.js";
import { ByExpressions, type ExpressionContext } from "../operators/demux/by-expressions.js";
import { ByField } from "../operators/demux/by-field.js";
import type { Chooser } from "../operators/demux/chooser.js";
import { Demux } from "../operators/demux/demux.js";
import { RowRouter } from "../operators/demux/router.js";
import { Splitter } from "../operators/demux/splitter.js";
import { DemuxWriter } from "../outputs/demux-writer.js";
import { JoinWriter } from "../outputs/join-writer.js";
import type { Writer, WriterContext } from "../outputs/writer.js";
import { isUnaligned } from "../plan/conflicts.js";

export interface OperatorContext extends WriterContext, ExpressionContext {
  alignment: Alignment;
  listener: DropListener;
}

export interface Assembly extends Pick<DispatcherParts, "outputCheck"> {
  operator: Operator;
  writer: Writer;
  chooser?: Chooser;
  /** The streams that judge the order of a row, where those are not its ports. */
  streamsOf?: (row: number) => string[];
}

export const OPERATORS = { join: assembleJoin, demux: assembleDemux };

function assembleJoin(context: OperatorContext): Assembly {
  const operator = new Aligner(memory, context.alignment, context.listener);
  const writer = new JoinWriter(context, operator.matcher);
  return { operator, writer, outputCheck: (port, schema) => writer.outputCheck(port, schema) };
}

function assembleDemux(context: OperatorContext): Assembly {
  const { inputs, listener, plan, shifts, store, mapper } = context;
  const hasOwnControls = mapper.mapping.way === "columns" && shifts.every((shift) => shift === shifts[0]);
  const keepsRepeats = context.alignment.ports.some(({ duplicates }) => duplicates === "keep");
  const alignment = { ...context.alignment, matchesOwn: hasOwnControls && keepsRepeats };
  const { otherwise, route, splitBy } = plan.options;
  const writer: DemuxWriter = new DemuxWriter(context, () => operator.deliveries);
  const addOutput = (name: string) => {
    writer.addOutput(name);
  };
  mapper.mapping.outputs.forEach(addOutput);
  if (otherwise !== undefined) addOutput(otherwise);
  let chooser: Chooser;
  if (splitBy !== undefined) chooser = new ByField(splitBy, store.schemas, writer.names, addOutput);
  else chooser = route.length > 0 ? new ByExpressions(context, store.schemas) : new ByControls(mapper, hasOwnControls);
  const router = new RowRouter({
    chooser,
    otherwise: otherwise === undefined ? undefined : writer.names.length - 1,
    outputProblem: writer.outputProblem,
    refuse(row, problem) {
      inputs[0].refuse({ ...store.schemas.originOf(row), ...problem });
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
