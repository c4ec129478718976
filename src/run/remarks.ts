// What the user is told before the first row and after the last, and the exit code that follows from it.
import { Aligner } from "../operators/aligner.js";
import type { PortAccounts } from "../operators/ledger.js";
import { advise, optionsOf, type Side } from "../report/advice.js";
import { since, type Stats } from "../report/stats.js";
import { count, grouped, quoted, shellWord } from "../words.js";
import { pinnedPorts } from "./alignment.js";
import type { Engine } from "./engine.js";
import type { Session } from "./session.js";

const WARNED_REASONS = ["late", "duplicate", "no-control"] as const;

export function remarkOnInputs({ console, inputs, plan }: Session, { clock, wiring }: Engine): void {
  const note = clock.note();
  if (note) console.note(note);
  if (wiring.warning) console.warn(wiring.warning);
  for (const { places, profile } of inputs) {
    if (profile?.newestFirst && !plan.options.sort) console.note(`${places[0].label} is newest-first, so it is sorted`);
    if (profile?.commaCell)
      console.note(`${places[0].label}: ${profile.commaCell} is kept as text; --decimal , reads it as a number`);
  }
}

/** Says what was lost in this run and why. Returns whether that makes it a failure. */
export function judgeRun(session: Session, engine: Engine, now: Stats, before: Stats | undefined): boolean {
  const { console, plan } = session;
  const { minMatch, strict } = plan.options;
  const ports = Object.entries(now.ports).map(([id, port]) => since(port, before?.ports[id]));
  const invalidBefore = Object.values(before?.inputs ?? {});
  const totals = [
    ...engine.accounts.map(
      ({ invalid, plan: { name } }, input) =>
        [name, [["invalid", invalid - (invalidBefore.at(input)?.dropped.invalid ?? 0)]]] as const,
    ),
    ...ports.map(
      ({ dropped }, port) =>
        [portLabel(engine, port), WARNED_REASONS.map((reason) => [reason, dropped[reason] ?? 0] as const)] as const,
    ),
  ].flatMap(([label, counts]) => {
    const lost = counts.filter(([, amount]) => amount > 0).map(([reason, amount]) => `${grouped(amount)} ${reason}`);
    return lost.length > 0 ? `${label}: ${lost.join(", ")}` : [];
  });
  if (totals.length > 0) console.warn("rows dropped in all:", ...totals);
  warnOfUnseenFields(session, engine);
  const matched = engine.operator instanceof Aligner ? engine.operator.track.wholeSets : 0;
  if (engine.operator instanceof Aligner) diagnose(session, engine, engine.operator, ports);

  const failures: [string, string?][] = ports.flatMap(({ dropped: { late = 0 }, read }, port): [string, string][] =>
    late * 2 > read
      ? [
          [
            `${grouped(late)} of ${count(read, "message")} on ${portLabel(engine, port)} were late`,
            "Add --sort, or --lateness on a live input.",
          ],
        ]
      : [],
  );
  if (strict && totals.length > 0)
    failures.push([`--strict allows no dropped rows, but there were some: ${totals.join("; ")}`]);
  const { dropped, used } = ports[0];
  const decided = Object.values({ ...dropped, "out-of-range": 0 }).reduce((sum, some) => sum + some, used);
  if (minMatch !== undefined && matched * 100 < minMatch * decided) {
    failures.push([
      `only ${grouped(matched)} of the lead's ${count(decided, "row")} matched, which is under --min-match ${minMatch}`,
    ]);
  }
  for (const [problem, fix] of failures) console.fail(problem, fix);
  return failures.length > 0;
}

function portLabel({ accounts, wiring }: Engine, port: number): string {
  const { id, input } = wiring.ports[port];
  const isAlone = wiring.ports.filter((other) => other.input === input).length === 1;
  return isAlone ? accounts[input].plan.name : id;
}

function warnOfUnseenFields({ console, plan }: Session, { accounts, chooser, taps }: Engine): void {
  const hasRows = accounts.every(({ taken }) => taken > 0) && taps.unseenFields.length > 0;
  for (const name of hasRows ? (chooser?.unseen?.() ?? []) : [])
    console.warn(`no record had the field ${quoted(name)}`, "Check its spelling, and put text in 'quotes'.");
  for (const name of chooser?.objects?.() ?? [])
    console.warn(`--route compares ${quoted(name)}, which is an object`, `Name a field in it, as in ${name}.FIELD.`);
  taps.unseenFields.forEach((names = [], input) => {
    for (const name of names)
      console.warn(`no record of ${plan.inputs[input].name} had the field ${quoted(name)} that --fields names`);
  });
}

function diagnose({ console, plan }: Session, engine: Engine, aligner: Aligner, ports: PortAccounts[]): void {
  const { alignment, clock, shifts, wiring } = engine;
  const inPlay = ports.map(
    ({ used, dropped }) => used + (dropped.unmatched ?? 0) + (dropped.unrouted ?? 0) + (dropped["no-control"] ?? 0),
  );
  const { lanes, wholeSets } = aligner.track;
  // A grid leaves rows unused by design, so only an empty result calls for a reason.
  const isPoor = alignment.every ? wholeSets === 0 && Math.min(...inPlay) > 0 : wholeSets * 2 < Math.min(...inPlay);
  if (alignment.how === "outer" || !isPoor) return;
  const pinned = pinnedPorts(plan, wiring);
  const sides = wiring.ports.map(({ input }, port): Side | undefined => {
    const [first, last] = aligner.extent(port) ?? [];
    const source = clock.sources[input];
    if (first === undefined || last === undefined) return undefined;
    return {
      label: input === wiring.ports[0].input ? portLabel(engine, port) : source.name,
      inputName: source.name,
      first,
      last,
      count: inPlay[port],
      shift: shifts[port],
      isNumeric: source.first?.kind === "number",
      unit: clock.ownUnitOf(source),
    };
  });
  const [lead] = sides;
  const advice = sides.slice(1).flatMap((other, index) => {
    const { rules, survey } = lanes[index + 1];
    const pair = {
      fromLead: alignment.every ? [] : survey.fromLead,
      fromOther: alignment.every ? [] : survey.fromOther,
      isPinned: pinned[index + 1],
      match: rules.match,
      tolerance: rules.tolerance,
      isControl: plan.command === "demux",
    };
    return (lead && other && advise({ ...pair, lead, other }, clock)) ?? [];
  });
  const options = optionsOf(advice).map(shellWord).join(" ");
  if (alignment.every && !options) return;
  const wouldHold = sides.every(
    (side, port) =>
      port === 0 ||
      (lead &&
        side &&
        side.first * 2n < lead.first + lead.last &&
        !pinned[port] &&
        lanes[port].rules.match === "exact"),
  );
  const orHold = plan.command === "demux" && wouldHold && !/--hold|--time-unit/.test(options) ? ", or --hold" : "";
  console.warn(
    `${wholeSets > 0 ? `only ${count(wholeSets, "time")}` : "no time"} matched, though the smallest input has ${count(Math.min(...inPlay), "row")}`,
    ...new Set(advice.map(({ reason }) => `${reason[0].toUpperCase()}${reason.slice(1)}.`)),
    options ? `Try: ${options}${orHold}` : "streamop inspect shows the inputs on one timeline.",
  );
}
