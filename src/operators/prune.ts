// While a port is silent the output time stands still, and the others' messages pile up behind it. Those that could match
// only at times for which some port is sure to have nothing are dropped here, wherever in their queue they are.
import { Instant, signOf } from "../time/instant.js";
import type { Lane } from "./lane.js";
import type { DropReason } from "./ledger.js";
import { messageOf } from "./queue.js";
import type { Track } from "./track.js";

/** Stretches of output time, in order and apart: a start, an end, a start and so on. */
type Spans = number[];

/** Times are doubles here, and every span is widened by more than their rounding, so a doubtful message stays. */
const SLACK = 2 ** -48;

export function prune({ alignment, lanes, messages: { times } }: Track, leadReason: DropReason): void {
  const some = lanes.find(({ queue }) => queue.size > 0);
  if (!some || alignment.how === "outer" || alignment.oneToOne) return;
  const origin = new Instant().load(times, some.first);
  // A port's own coverage rules out none of its messages, and for a backlog it is long.
  const isAlone = lanes.every((lane) => lane === some || lane.queue.size === 0);
  const needed = (alignment.how === "inner" ? lanes : lanes.slice(0, 1)).filter((lane) => !isAlone || lane !== some);
  const possible = needed.reduce(
    (spans, lane) => intersection(spans, coverageOf(lane, times, origin)),
    [-Infinity, Infinity],
  );
  lanes.forEach((lane, port) => {
    const spanAt = queuedSpansOf(lane, times, origin);
    let at = 0;
    lane.removeQueued(port === 0 ? leadReason : "unmatched", (position) => {
      const [from, to] = spanAt(position);
      while (at < possible.length && possible[at + 1] < from) at += 2;
      return at === possible.length || possible[at] > to;
    });
  });
}

/** The output times at which a message could be chosen: within its reach, and not beyond its neighbours. */
function spanOf({ rule, tolerance }: Lane, time: number, previous = -Infinity, next = Infinity): [number, number] {
  const reach = signOf(tolerance.high, tolerance.low);
  const from = rule.looksAhead ? Math.max(time - reach, previous) : time;
  const to = rule.looksBack ? Math.min(time + reach, next) : time;
  return [from - (Math.abs(from) + Math.abs(time)) * SLACK, to + (Math.abs(to) + Math.abs(time)) * SLACK];
}

function queuedSpansOf(lane: Lane, times: Float64Array, origin: Instant): (position: number) => [number, number] {
  const { queue, rules } = lane;
  const timeAt = (position: number) => -origin.compareAt(times, messageOf(queue.at(position)));
  const neighbourAt = (position: number) =>
    rules.keyed || position < queue.head || position >= queue.tail ? undefined : timeAt(position);
  return (position) => spanOf(lane, timeAt(position), neighbourAt(position - 1), neighbourAt(position + 1));
}

/** The output times at which a port may have a match: from what it holds, what it has queued, and what is yet to come. */
function coverageOf(lane: Lane, times: Float64Array, origin: Instant): Spans {
  const spans: Spans = [];
  const add = ([from, to]: [number, number]) => {
    while (spans.length > 0 && spans[spans.length - 1] >= from) {
      to = Math.max(to, spans.pop() as number);
      from = Math.min(from, spans.pop() as number);
    }
    spans.push(from, to);
  };
  for (const message of lane.heldMessages()) add(spanOf(lane, -origin.compareAt(times, message)));
  const spanAt = queuedSpansOf(lane, times, origin);
  for (let position = lane.queue.head; position < lane.queue.tail; position++) add(spanAt(position));
  const { high, low } = lane.order.next();
  if (high < Infinity)
    add([high === -Infinity ? high : spanOf(lane, signOf(high - origin.high, low - origin.low))[0], Infinity]);
  return spans;
}

function intersection(left: Spans, right: Spans): Spans {
  const spans: Spans = [];
  for (let one = 0, other = 0; one < left.length && other < right.length;) {
    const [from, to] = [Math.max(left[one], right[other]), Math.min(left[one + 1], right[other + 1])];
    if (from <= to) spans.push(from, to);
    if (left[one + 1] < right[other + 1]) one += 2;
    else other += 2;
  }
  return spans;
}
