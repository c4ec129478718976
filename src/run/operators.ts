// Each command's operator, with the writer that spells its results.
import { DemuxWriter } from "../encode/demux-writer.js";
import { isWide, JoinWriter } from "../encode/join-writer.js";
import type { Writer, WriterContext } from "../encode/writer.js";
import { UsageError } from "../errors.js";
import { Aligner } from "../operators/aligner.js";
import { Demux } from "../operators/demux.js";
import type { DropListener } from "../operators/ledger.js";
import type { Operator } from "../operators/operator.js";
import { Splitter } from "../operators/splitter.js";
import type { Alignment } from "../operators/track.js";
import { isUnaligned } from "../plan/conflicts.js";
import type { FeedParts } from "../ports/feed.js";
import type { WiringContext } from "../ports/wiring.js";
import type { InputAccounts } from "../report/input-accounts.js";
import { ByControls } from "../route/by-controls.js";
import { ByExpressions } from "../route/by-expressions.js";
import { ByField } from "../route/by-field.js";
import type { Chooser } from "../route/chooser.js";
import { RowRouter } from "../route/router.js";
import { memory } from "../rows/kernel.js";

export interface OperatorContext extends WriterContext, WiringContext {
  alignment: Alignment;
  listener: DropListener;
  inputs: InputAccounts[];
}

export interface Assembly extends Pick<FeedParts, "outputCheck"> {
  operator: Operator;
  writer: Writer;
  chooser?: Chooser;
}

export const OPERATORS = { join: assembleJoin, demux: assembleDemux };

function assembleJoin(context: OperatorContext): Assembly {
  if (context.plan.options.sourceTimes && !isWide(context)) {
    throw new UsageError("--source-times applies only to the wide layout", "Add --layout wide.");
  }
  const operator = new Aligner(memory, context.alignment, context.listener);
  const writer = new JoinWriter(context, operator.track);
  return { operator, writer, outputCheck: (port, shape) => writer.outputCheck(port, shape) };
}

function assembleDemux(context: OperatorContext): Assembly {
  const { alignment, inputs, listener, plan, store, taps } = context;
  const { otherwise, route, splitBy } = plan.options;
  const writer: DemuxWriter = new DemuxWriter(context, () => operator.deliveries);
  const addOutput = (name: string) => {
    writer.addOutput(name);
  };
  taps.wiring.outputs.forEach(addOutput);
  if (otherwise !== undefined) addOutput(otherwise);
  let chooser: Chooser;
  if (splitBy !== undefined) chooser = new ByField(splitBy, store.shapes, writer.names, addOutput);
  else chooser = route.length > 0 ? new ByExpressions(context, store.shapes) : new ByControls(taps);
  const router = new RowRouter({
    chooser,
    otherwise: otherwise === undefined ? undefined : writer.names.length - 1,
    outputProblem: writer.outputProblem,
    refuse(row, problem) {
      inputs[0].refuse({ ...store.shapes.originOf(row), ...problem });
    },
  });
  const operator = new (isUnaligned(plan.options) ? Splitter : Demux)(memory, alignment, listener, router);
  return { operator, writer, chooser, outputCheck: () => undefined };
}
