// While a port is silent the output time stands still, and the others' messages pile up behind it. Those that could match
// only at times for which some port is sure to have nothing are dropped here, wherever in their queue they are.
import type { DropReason } from "../../core/messages/ledger.js";
import { messageOf } from "../../core/messages/queue.js";
import { Instant, signOf } from "../../core/time/instant.js";
import type { Cursor } from "./cursor.js";
import type { Matcher } from "./matcher.js";

/** Stretches of output time, in order and apart: a start, an end, a start and so on. */
type Spans = number[];

/** Times are doubles here, and every span is widened by more than their rounding, so a doubtful message stays. */
const SLACK = 2 ** -48;

export function prune({ alignment, cursors, messages: { times } }: Matcher, leadReason: DropReason): void {
  const some = cursors.find(({ queue }) => queue.size > 0);
  if (!some || alignment.how === "outer" || alignment.oneToOne) return;
  const origin = new Instant().load(times, some.first);
  // A port's own coverage rules out none of its messages, and for a backlog it is long.
  const isAlone = cursors.every((cursor) => cursor === some || cursor.queue.size === 0);
  const needed = (alignment.how === "inner" ? cursors : cursors.slice(0, 1)).filter(
    (cursor) => !isAlone || cursor !== some,
  );
  const possible = needed.reduce(
    (spans, cursor) => intersection(spans, coverageOf(cursor, times, origin)),
    [-Infinity, Infinity],
  );
  cursors.forEach((cursor, port) => {
    const spanAt = queuedSpansOf(cursor, times, origin);
    let at = 0;
    cursor.removeQueued(port === 0 ? leadReason : "unmatched", (position) => {
      const [from, to] = spanAt(position);
      while (at < possible.length && possible[at + 1] < from) at += 2;
      return at === possible.length || possible[at] > to;
    });
  });
}

/** The output times at which a message could be chosen: within its reach, and not beyond its neighbours. */
function spanOf({ rule, tolerance }: Cursor, time: number, previous = -Infinity, next = Infinity): [number, number] {
  const reach = signOf(tolerance.high, tolerance.low);
  const from = rule.looksAhead ? Math.max(time - reach, previous) : time;
  const to = rule.looksBack ? Math.min(time + reach, next) : time;
  return [from - (Math.abs(from) + Math.abs(time)) * SLACK, to + (Math.abs(to) + Math.abs(time)) * SLACK];
}

function queuedSpansOf(cursor: Cursor, times: Float64Array, origin: Instant): (position: number) => [number, number] {
  const { queue, rules } = cursor;
  const timeAt = (position: number) => -origin.compareAt(times, messageOf(queue.at(position)));
  const neighbourAt = (position: number) =>
    rules.keyed || rules.ends || position < queue.head || position >= queue.tail ? undefined : timeAt(position);
  return (position) => spanOf(cursor, timeAt(position), neighbourAt(position - 1), neighbourAt(position + 1));
}

/** The output times at which a port may have a match: from what it holds, what it has queued, and what is yet to come. */
function coverageOf(cursor: Cursor, times: Float64Array, origin: Instant): Spans {
  const spans: Spans = [];
  const add = ([from, to]: [number, number]) => {
    while (spans.length > 0 && spans[spans.length - 1] >= from) {
      to = Math.max(to, spans.pop() as number);
      from = Math.min(from, spans.pop() as number);
    }
    spans.push(from, to);
  };
  for (const message of cursor.heldMessages()) add(spanOf(cursor, -origin.compareAt(times, message)));
  const spanAt = queuedSpansOf(cursor, times, origin);
  for (let position = cursor.queue.head; position < cursor.queue.tail; position++) add(spanAt(position));
  const { high, low } = cursor.order.watermark();
  if (high < Infinity)
    add([high === -Infinity ? high : spanOf(cursor, signOf(high - origin.high, low - origin.low))[0], Infinity]);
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
