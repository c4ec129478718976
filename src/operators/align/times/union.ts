import { NO_MESSAGE, type Rename } from "../../../core/messages/messages.js";
import { Instant } from "../../../core/time/instant.js";
import { type Matcher, Outcome } from "../matcher.js";
import type { OutputTimes, SavedOutputTimes } from "./output-times.js";

/** One output time for each different time of any port. */
export class UnionTimes implements OutputTimes {
  private origin = NO_MESSAGE;

  constructor(private readonly matcher: Matcher) {}

  run(): void {
    const { matcher } = this;
    const { times } = matcher.messages;
    while (!matcher.sets.full) {
      this.origin ||= matcher.earliest();
      if (this.origin === NO_MESSAGE) return;
      matcher.time.load(times, this.origin);
      if (!matcher.range.includes(times, this.origin)) matcher.advance(0, matcher.time);
      else if (matcher.gather(0, 0) === Outcome.WAIT) return;
      else matcher.commit(0, this.origin);
      matcher.leaveTime();
      this.origin = NO_MESSAGE;
    }
  }

  horizon(): Instant {
    const { cursors, messages } = this.matcher;
    if (this.origin !== NO_MESSAGE) return new Instant().load(messages.times, this.origin);
    return cursors
      .map((cursor) =>
        cursor.queue.size > 0 ? new Instant().load(messages.times, cursor.first) : cursor.order.watermark(),
      )
      .reduce((earliest, time) => (time.compare(earliest) < 0 ? time : earliest));
  }

  isUnderWay(): boolean {
    return this.origin !== NO_MESSAGE;
  }

  save(rename: Rename): SavedOutputTimes {
    return { origin: rename(this.origin) };
  }

  load(saved: SavedOutputTimes, rename: Rename): void {
    this.origin = rename(saved.origin ?? NO_MESSAGE);
  }
}
