import { FUNCTION_GROUPS } from "../../core/expressions/functions/index.js";
import { VECTOR_ROWS } from "../../core/expressions/layout.js";
import type { Application } from "../../core/expressions/parse.js";
import { PortType } from "../../core/messages/port-type.js";
import type { Problem } from "../../core/problem.js";
import { Instant } from "../../core/time/instant.js";
import { RowScope } from "../../inputs/fields/row-scope.js";
import { mapFiles } from "../../inputs/ports/files.js";
import { orderRulesOf, rangeOf } from "../../inputs/ports/port-options.js";
import type { OutputDescription } from "../../outputs/description.js";
import { OutputPorts } from "../../outputs/output-ports.js";
import { isKeyed, type Plan } from "../../plan/plan.js";
import type { OperatorContext, OperatorOf } from "../definition.js";
import { AGGREGATES } from "./aggregates/index.js";
import { Aggregator } from "./aggregator.js";
import { WindowColumns } from "./columns.js";
import { KeyGroups } from "./bulk/key-groups.js";
import { type WindowKind, windowKindOf } from "./kinds.js";
import { WindowOperator } from "./operator.js";
import { checkWindow, summariesOf, WINDOW_OPTIONS, type WindowValues } from "./options.js";
import { Records, type RecordsParts } from "./records.js";
import { SeriesFinder } from "./series-finder.js";
import { slottedWindowsOf } from "./slots/index.js";
import { Stars } from "./stars.js";
import { WholeWindows } from "./whole/index.js";
import { KeyCells } from "./bulk/key-cells.js";
import { Windows } from "./windows.js";

type Context = OperatorContext<WindowValues>;

export const WINDOW: OperatorOf<"window", typeof WINDOW_OPTIONS> = {
  name: "window",
  usage: "[[NAME=]FILE]",
  summary: "summarise a stream by steps of time, runs, conditions or gaps",
  description:
    "Writes a row for each window of one input, once the input is past its end. With no --every, --runs, --while or " +
    "--gap, the whole input is one window. --agg is mean(*) by default with --every, and otherwise count().",
  sample: {
    files: { "temp.csv": ["time,temp", "0,20", "5,22", "10,30"] },
    commandLine: "streamop window temp.csv --every 10 --agg 'count(),mean(temp)'",
    output: ["time,count,temp_mean", "0,2,21", "10,1,30"],
  },
  examples: [
    ["The mean of each field, second by second", "streamop window imu.csv --every 1s"],
    [
      "A meter's use on each local day",
      "streamop window meter.csv --every 1d --zone Europe/Berlin --agg 'used=change(kwh)'",
    ],
    ["A line for each phase of a flight", "streamop window flight.csv --runs mode --agg 'duration(),max(alt)'"],
    ["Bars for each symbol", "streamop window trades.csv --every 1m --by sym --agg 'first(px),last(px),sum(qty)'"],
  ],
  options: WINDOW_OPTIONS,
  functions: { Aggregates: AGGREGATES, ...FUNCTION_GROUPS },
  check: checkWindow,
  // To warm up, a thread would fill with empty windows all that it skips.
  warmUpOf: ({ options: { every, gap, keepEmpty, runs, while: condition } }) =>
    (every ?? gap ?? runs ?? condition) && !keepEmpty ? "onward" : undefined,
  stepOf: ({ options }) => options.every,
  readsDates: ({ options }) => options.agg.length > 0 || options.while !== undefined,
  mapPorts: (context) => mapFiles(context, { name: "window", least: 1 }),

  create(context) {
    const { accounts, clock, listener, plan, store } = context;
    const { arena } = store;
    const order = orderRulesOf(context, clock, "keep");
    const range = rangeOf(plan, clock);
    const scope = new RowScope(context);
    const kind = windowKindOf(context, scope);
    const summaries = summariesOf(plan);
    const { calls, items } = summaries;
    const starNames = items.flatMap((item) => ("star" in item ? item.star : []));
    const stars = starNames.length > 0 ? new Stars(context, scope, starNames) : undefined;
    const aggregator = new Aggregator(arena, scope, calls, stars);
    const columns = new WindowColumns(plan, kind.endsAt !== "never" && !kind.steps, items);
    const copiesTimes = canCopyTimes(context, scope, kind);
    const records = new Records({ context, scope, summaries, columns, stars, copiesTimes });
    const outputs = new OutputPorts(context, describeWindow(context, { columns, stars, copiesTimes }, records));
    const keepsEmpty = plan.options.keepEmpty;
    const emptyUntil = keepsEmpty ? range.until : new Instant();
    const windows = new Windows({
      kind,
      calls,
      stars,
      scope,
      seriesKeys: records.keys,
      isSaved: plan.options.state !== undefined,
      emptyUntil,
      since: range.since,
      waitsPastEnd: waitsPastEnd(plan, kind, calls),
    });
    const finder = new SeriesFinder({ arena, scope, windows, keys: context.keys, seriesKeys: records.keys });
    const shared = { scope, kind, aggregator, records, windows, finder, keepsEmpty };
    const [groups, keyCells] = [new KeyGroups(arena, finder, windows), new KeyCells(arena, windows, records.keys)];
    const bulkParts = {
      ...shared,
      store,
      calls,
      stars,
      copiesTimes,
      groups,
      keyCells,
      mostBufferBytes: plan.mostBufferBytes,
    };
    const slotted = slottedWindowsOf(bulkParts);
    const refuse = (row: number, problem: Problem) => {
      accounts[0].refuse({ ...store.schemas.originOf(row), ...problem });
    };
    return {
      operator: new WindowOperator(
        { messages: arena, order: order[0], range, seesAll: true, listener },
        { ...shared, arena, whole: WholeWindows.of(bulkParts), slotted, refuse },
      ),
      outputs,
      order,
      keyUse: {
        neededOf: () => (stars ? "picked" : "named"),
        takesUnions: true,
        // One change of schema keeps a whole batch out of the slots.
        rowsForTurn: stars && slotted ? VECTOR_ROWS : undefined,
      },
      retained: windows,
      checksFor: (_, schema) => (stars ? outputs.checksFor(0, schema) : []),
      review() {
        scope.review();
        return [];
      },
    };
  },
};

/** Rows at a window's very end can change its value, or end the window of a key that comes before it. */
function waitsPastEnd(plan: Plan, kind: WindowKind, calls: readonly Application[]): boolean {
  const hasRivals = isKeyed(plan) && kind.endsAt === "row";
  return hasRivals || kind.includesEnd === true || calls.some(({ name }) => AGGREGATES[name].includesEnd);
}

/** A computed end is spelt in full, so the start can stay as it came only if both are read alike. */
function canCopyTimes({ clock, plan, profiles, samples }: Context, scope: RowScope, kind: WindowKind): boolean {
  const { dateOrder = profiles[0].dateOrder, timePattern } = plan.inputs[0].read;
  const isUsual = !timePattern && !dateOrder && !clock.lead.first?.lacks;
  const isOneCell = scope.rowTime.isAsWritten && samples[0]?.timeCells.length === 1;
  return isOneCell && !plan.options.outputTime && !kind.steps && (kind.endsAt !== "time" || isUsual);
}

function describeWindow(
  { mapper, samples: [sample] }: Context,
  { columns, copiesTimes, stars }: Pick<RecordsParts, "columns" | "stars" | "copiesTimes">,
  records: Records,
): OutputDescription {
  const template = columns.projectionOf((sample && stars?.cellsOf(sample.id).fields) ?? []);
  const isCertain = !stars || sample?.isFixed === true;
  const port = {
    input: 0,
    shift: 0n,
    type: PortType.ANY,
    template,
    isCertain,
    projectionOf: records.projectionOf,
    time: copiesTimes ? ("same" as const) : ("final" as const),
  };
  return {
    names: mapper.mapping.outputs,
    ports: [port],
    layout: "plain",
    times: copiesTimes ? "first" : "computed",
    keepsSpelling: [copiesTimes],
  };
}
