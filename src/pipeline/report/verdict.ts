// What a run lost, and whether that makes it a failure.
import type { PortAccounts } from "../../core/messages/ledger.js";
import { count, grouped } from "../../core/words.js";
import { portLabel } from "../../inputs/ports/labels.js";
import type { Engine } from "../engine.js";
import type { Session } from "../session.js";
import { IDLE_FIX } from "./lateness.js";
import type { Stats } from "./stats.js";

export type Failure = [problem: string, fix?: string];

const WARNED_REASONS = ["late", "duplicate", "jump", "no-control"] as const;

/** One line for each input or port that lost rows in this run. `ports` are this run's accounts. */
export function lossesOf(
  { plan }: Session,
  { accounts, mapping }: Engine,
  ports: readonly PortAccounts[],
  before: Stats | undefined,
): string[] {
  const line = (label: string, counts: (readonly [string, number])[]) => {
    const lost = counts.filter(([, amount]) => amount > 0).map(([reason, amount]) => `${grouped(amount)} ${reason}`);
    return lost.length > 0 ? `${label}: ${lost.join(", ")}` : [];
  };
  return [
    ...accounts.flatMap(({ invalid, plan: { name } }) =>
      line(name, [["invalid", invalid - (before?.inputs[name].dropped.invalid ?? 0)]]),
    ),
    ...ports.flatMap(({ dropped }, port) =>
      line(
        portLabel({ plan, ports: mapping.ports }, port),
        WARNED_REASONS.map((reason) => [reason, dropped[reason] ?? 0] as const),
      ),
    ),
  ];
}

/** A port that lost most of its messages as late. */
export function lateFailures(
  session: Session,
  { accounts, mapping }: Engine,
  ports: readonly PortAccounts[],
): Failure[] {
  return ports.flatMap(({ dropped: { late = 0 }, read }, port): Failure[] => {
    if (late * 2 <= read) return [];
    const label = portLabel({ plan: session.plan, ports: mapping.ports }, port);
    const fix = accounts[mapping.ports[port].input].lateness[port]?.remedy(session.isLive) ?? IDLE_FIX;
    return [[`${grouped(late)} of ${count(read, "message")} on ${label} were late`, fix]];
  });
}

export function strictFailures({ plan }: Session, losses: readonly string[]): Failure[] {
  if (!plan.options.strict || losses.length === 0) return [];
  return [[`--strict allows no dropped rows, but there were some: ${losses.join("; ")}`]];
}

export function minMatchFailures({ plan }: Session, { dropped, used }: PortAccounts, matched: number): Failure[] {
  const { minMatch } = plan.options;
  const decided = Object.values({ ...dropped, "out-of-range": 0 }).reduce((sum, some) => sum + some, used);
  if (minMatch === undefined || matched * 100 >= minMatch * decided) return [];
  return [
    [`only ${grouped(matched)} of the lead's ${count(decided, "row")} matched, which is under --min-match ${minMatch}`],
  ];
}
