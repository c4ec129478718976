import { Instant } from "../../time/instant.js";
import { NO_MESSAGE, type Rename } from "../messages.js";
import { Outcome, type Track } from "../track.js";
import type { Pace, SavedPace } from "./pace.js";

/** One output time for each different time of any port. */
export class UnionPace implements Pace {
  private origin = NO_MESSAGE;

  constructor(private readonly track: Track) {}

  run(): void {
    const { track } = this;
    const { times } = track.messages;
    while (!track.sets.full) {
      this.origin ||= track.earliest();
      if (this.origin === NO_MESSAGE) return;
      track.time.load(times, this.origin);
      if (!track.range.includes(times, this.origin)) track.advance(0, track.time);
      else if (track.gather(0, 0) === Outcome.WAIT) return;
      else track.commit(0, this.origin);
      track.leaveTime();
      this.origin = NO_MESSAGE;
    }
  }

  horizon(): Instant {
    const { lanes, messages } = this.track;
    if (this.origin !== NO_MESSAGE) return new Instant().load(messages.times, this.origin);
    return lanes
      .map((lane) => (lane.queue.size > 0 ? new Instant().load(messages.times, lane.first) : lane.order.next()))
      .reduce((earliest, time) => (time.compare(earliest) < 0 ? time : earliest));
  }

  isUnderWay(): boolean {
    return this.origin !== NO_MESSAGE;
  }

  save(rename: Rename): SavedPace {
    return { origin: rename(this.origin) };
  }

  load(saved: SavedPace, rename: Rename): void {
    this.origin = rename(saved.origin ?? NO_MESSAGE);
  }
}
