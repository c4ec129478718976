// After a run that aligned ports: why few times matched, or why those that did may mean nothing.
import type { PortAccounts } from "../../core/messages/ledger.js";
import { leavesOf } from "../../core/rows/fields.js";
import { count, shellWord } from "../../core/words.js";
import { portLabel } from "../../inputs/ports/labels.js";
import type { Engine } from "../../pipeline/engine.js";
import type { Session } from "../../pipeline/session.js";
import { seriesAmong } from "../join/series.js";
import { type Advice, advise, adviseOnRanges, optionsOf } from "./advice.js";
import type { Aligner } from "./aligner.js";
import { pinnedPorts } from "./alignment.js";
import { isFarApart, type Pair, type Side } from "./pair.js";

/** `ports` are the accounts of this run. */
export function diagnose(session: Session, engine: Engine, aligner: Aligner, ports: readonly PortAccounts[]): void {
  const { diagnostics } = session;
  const { alignment, clock } = engine;
  // A faulty clock has been named already, and the ranges that it leaves would only mislead.
  if (engine.accounts.some(({ lateness }) => lateness.some((port) => port && port.cause !== "disorder"))) return;
  const inPlay = ports.map(
    ({ used, dropped }) => used + (dropped.unmatched ?? 0) + (dropped.unrouted ?? 0) + (dropped["no-control"] ?? 0),
  );
  const fewest = Math.min(...inPlay);
  const { wholeSets } = aligner.matcher;
  const sides = inPlay.map((rows, port) => sideOf(session, engine, aligner.extent(port), port, rows));
  const pairs = pairsOf(session, engine, aligner, sides);
  // A grid leaves rows unused by design, so only an empty result calls for a reason.
  const isPoor =
    alignment.how !== "outer" && (alignment.every ? wholeSets === 0 && fewest > 0 : wholeSets * 2 < fewest);
  const concerned = isPoor ? pairs : pairs.filter(isFarApart);
  if (!isPoor && concerned.length === 0) return;
  const headline = isPoor
    ? `${wholeSets > 0 ? `only ${count(wholeSets, "time")}` : "no time"} matched, though the smallest input has ${count(fewest, "row")}`
    : "the inputs lie over a thousand times their length apart, so the result may mean nothing";
  const ofSeries = seriesLines(session, engine, sides);
  const advice = concerned.flatMap((pair) => (isPoor ? advise : adviseOnRanges)(pair, clock) ?? []);
  if (ofSeries) diagnostics.warn(headline, ...ofSeries);
  else if (!alignment.every || optionsOf(advice).length > 0)
    diagnostics.warn(
      headline,
      ...adviceLines(advice, isPoor && pairs.length === ports.length - 1 && pairs.every(wouldHold)),
    );
}

function sideOf(
  { plan }: Session,
  { clock, shifts, mapping: { ports } }: Engine,
  extent: [bigint, bigint] | undefined,
  port: number,
  rows: number,
): Side | undefined {
  if (!extent) return undefined;
  const { input } = ports[port];
  const source = clock.sources[input];
  return {
    label: input === ports[0].input ? portLabel({ plan, ports }, port) : source.name,
    inputName: source.name,
    first: extent[0],
    last: extent[1],
    count: rows,
    shift: shifts[port],
    isNumeric: source.first?.kind === "number",
    unit: clock.ownUnitOf(source),
  };
}

function pairsOf(
  { plan }: Session,
  engine: Engine,
  { matcher }: Aligner,
  sides: readonly (Side | undefined)[],
): Pair[] {
  const pinned = pinnedPorts(plan, engine.mapping);
  const [lead] = sides;
  return sides.flatMap((other, port) => {
    if (port === 0 || !lead || !other) return [];
    const { rules, sampler } = matcher.cursors[port];
    const { fromLead, fromOther } = engine.alignment.every ? { fromLead: [], fromOther: [] } : sampler;
    const { match, tolerance } = rules;
    const isControl = plan.command === "demux";
    return { lead, other, fromLead, fromOther, match, tolerance, isControl, isPinned: pinned[port] };
  });
}

function wouldHold({ isControl, isPinned, lead, match, other }: Pair): boolean {
  return isControl && !isPinned && match === "exact" && other.first * 2n < lead.first + lead.last;
}

function adviceLines(advice: readonly Advice[], mayHold: boolean): string[] {
  const options = optionsOf(advice).map(shellWord).join(" ");
  const orHold = mayHold && !/--hold|--time-unit/.test(options) ? ", or --hold" : "";
  return [
    ...new Set(advice.map(({ reason }) => sentence(reason))),
    options ? `Try: ${options}${orHold}` : "streamop inspect shows the inputs on one timeline.",
  ];
}

function seriesLines({ plan }: Session, { clock, mapping }: Engine, sides: readonly (Side | undefined)[]) {
  if (plan.command !== "join" || mapping.way !== "files") return undefined;
  const parts = sides.flatMap((side, input) =>
    side ? { ...side, input, fields: leavesOf(mapping.ports[input].template.fields).map(({ id }) => id) } : [],
  );
  const series = seriesAmong(plan, parts, clock);
  if (!series) return undefined;
  const files = series.files.map(shellWord).join(" ");
  const lead = series.inputs > 1 ? "Give the inputs as" : "Join them to another input as";
  return [sentence(series.reason), `${lead}: ${files}`];
}

function sentence(reason: string): string {
  return `${reason[0].toUpperCase()}${reason.slice(1)}.`;
}
