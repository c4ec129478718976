// While a port is silent the output time stands still, and the others' messages pile up behind it. Those that could match
// only at times for which some port is sure to have nothing are dropped here, wherever in their queue they are.
import { ticksAt } from "../time/instant.js";
import type { Lane } from "./lane.js";
import type { DropReason } from "./ledger.js";
import type { Track } from "./track.js";

/** Output times, with both ends. */
type Span = [from: bigint, to: bigint];

const FAR = 10n ** 40n;

export function prune({ alignment, lanes, messages }: Track, leadReason: DropReason): void {
  if (alignment.how === "outer" || alignment.oneToOne) return;
  const candidates = lanes.map((lane) => lane.candidates());
  const spans = lanes.map((lane, port) =>
    spansOf(
      lane,
      candidates[port].map((message) => ticksAt(messages.times, message)),
    ),
  );
  const needed = alignment.how === "inner" ? lanes : lanes.slice(0, 1);
  const possible = needed.map((lane, port) => united([...spans[port], ...futureOf(lane)])).reduce(intersection);
  lanes.forEach((lane, port) => {
    let at = 0;
    const hopeless = candidates[port].filter((_, index) => {
      const [from, to] = spans[port][index];
      while (at < possible.length && possible[at][1] < from) at++;
      return at === possible.length || possible[at][0] > to;
    });
    if (hopeless.length === 0) return;
    lane.remove(new Set(hopeless), (message) => {
      lane.dropUnused(message, port === 0 ? leadReason : "unmatched");
    });
  });
}

/** The output times at which each message could be chosen: within its reach, and not beyond its neighbours. */
function spansOf({ rule, rules }: Lane, times: readonly bigint[]): Span[] {
  const reach = rules.tolerance ?? FAR;
  return times.map((time, index) => {
    const [previous = -FAR, next = FAR] = rules.keyed ? [] : [times[index - 1], times[index + 1]];
    return [
      rule.looksAhead ? later(time - reach, previous) : time,
      rule.looksBack ? earlier(time + reach, next) : time,
    ];
  });
}

function futureOf({ order, rule, rules }: Lane): Span[] {
  const next = order.next();
  if (next.high === Infinity) return [];
  return [[(next.finite ? next.ticks : -FAR) - (rule.looksAhead ? (rules.tolerance ?? FAR) : 0n), FAR]];
}

function united(spans: Span[]): Span[] {
  const result: Span[] = [];
  for (const [from, to] of spans.sort(([left], [right]) => (left < right ? -1 : Number(left > right)))) {
    const last = result.at(-1);
    if (last && from <= last[1]) last[1] = later(last[1], to);
    else result.push([from, to]);
  }
  return result;
}

function intersection(left: Span[], right: Span[]): Span[] {
  const result: Span[] = [];
  for (let one = 0, other = 0; one < left.length && other < right.length;) {
    const span: Span = [later(left[one][0], right[other][0]), earlier(left[one][1], right[other][1])];
    if (span[0] <= span[1]) result.push(span);
    if (left[one][1] < right[other][1]) one++;
    else other++;
  }
  return result;
}

const earlier = (left: bigint, right: bigint) => (left < right ? left : right);
const later = (left: bigint, right: bigint) => (left > right ? left : right);
