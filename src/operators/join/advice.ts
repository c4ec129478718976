// What a join has to say of the rows that it drops, and after its last row.
import type { DropReason } from "../../core/messages/ledger.js";
import type { Problem } from "../../core/problem.js";
import { leavesOf } from "../../core/rows/fields.js";
import { didYouMean, list, quoted, sentence, shellWord } from "../../core/words.js";
import { duplicateWarning, type Labelling } from "../../inputs/ports/labels.js";
import type { Alignment } from "../align/matcher.js";
import type { Side } from "../align/pair.js";
import type { OperatorContext, StepOutcome } from "../definition.js";
import { seriesAmong } from "./series.js";

const MERGE_FIX = "streamop merge writes every row of every input.";

export function explainJoinDrop(
  context: Labelling,
  alignment: Alignment,
  port: number,
  reason: DropReason,
): Problem | undefined {
  // Every time of every port is written, so a row can go unmatched only where another of its port has its time.
  const isUnion = alignment.how === "outer" && !alignment.every;
  if (reason === "unmatched" && isUnion && alignment.ports[port].ends)
    return { cause: "the interval has no length, or others hide all its times, so it is left out as unmatched" };
  if (reason === "unmatched" && isUnion)
    return {
      cause: "--how outer writes each time once, so this row, whose time repeats, is left out as unmatched",
      fix: MERGE_FIX,
    };
  if (reason !== "duplicate") return undefined;
  const warning = duplicateWarning(
    context,
    alignment.ports[port],
    port,
    (port === 0 && !alignment.every) || alignment.oneToOne === true,
  );
  return isUnion ? { ...warning, fix: MERGE_FIX } : warning;
}

export function warnOfEmptyPorts(context: OperatorContext, alignment: Alignment, { isOver, total }: StepOutcome): void {
  const { diagnostics, mapper, ports } = context;
  const empty = total.flatMap(({ read }, port) => (read === 0 ? port : []));
  const { strayTags } = mapper.mapping;
  if (!strayTags) {
    if (isOver && empty.length < ports.length) for (const port of empty) warnOfEmptyPort(context, alignment, port);
    return;
  }
  const seen = ports.flatMap(({ name }, port) => (total[port].read > 0 ? name : []));
  // Before the end, a name may simply have had no turn yet.
  if (strayTags.size === 0 && !(isOver && seen.length > 0)) return;
  for (const { name } of empty.map((port) => ports[port])) {
    diagnostics.warn(
      `no record had the tag ${quoted(name)} that --ports names; the tags seen are ${list([...seen, ...strayTags])}`,
      didYouMean(name, [...strayTags]).trimEnd(),
    );
  }
}

function warnOfEmptyPort({ diagnostics, mapper, ports }: OperatorContext, alignment: Alignment, port: number): void {
  if (alignment.how === "outer" || (alignment.how === "left" && port > 0)) return;
  const { id, name } = ports[port];
  const how = alignment.every || port === 0 ? "outer" : "left";
  const isRefused = how === "outer" && (alignment.ports[port].keyed || alignment.oneToOne);
  diagnostics.warn(
    `${mapper.mapping.way === "files" ? name : `port ${id}`} has no rows, so the result is empty`,
    isRefused ? undefined : `--how ${how} writes the other rows without it.`,
  );
}

/** Inputs that hardly match may be the parts of one log. */
export function explainSeries(
  { clock, mapper, plan, ports }: OperatorContext,
  sides: readonly (Side | undefined)[],
): string[] | undefined {
  if (mapper.mapping.way !== "files") return undefined;
  const parts = sides.flatMap((side, input) =>
    side ? { ...side, input, fields: leavesOf(ports[input].template.fields).map(({ id }) => id) } : [],
  );
  const series = seriesAmong(plan, parts, clock);
  if (!series) return undefined;
  const lead = series.inputs > 1 ? "Give the inputs as" : "Join them to another input as";
  return [sentence(series.reason), `${lead}: ${series.files.map(shellWord).join(" ")}`];
}
