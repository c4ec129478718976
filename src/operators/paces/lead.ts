import { Instant } from "../../time/instant.js";
import type { DropReason } from "../ledger.js";
import { NO_MESSAGE } from "../messages.js";
import { Outcome, type Track } from "../track.js";
import type { Pace } from "./pace.js";
import { Sweep } from "./sweep.js";

const BACK_ONE_TICK = Instant.of(-1n);

/** One output time for each message of the first port. */
export class LeadPace implements Pace {
  private readonly earliest = new Instant();
  private readonly sweep: Sweep | undefined;

  constructor(
    private readonly track: Track,
    private readonly missReason: DropReason,
  ) {
    this.sweep = Sweep.suits(track) ? new Sweep(track, missReason) : undefined;
  }

  run(): void {
    const { track } = this;
    const { messages, sets, time } = track;
    const lead = track.lanes[0];
    const { keyed } = lead.rules;
    while (lead.queue.size > 0) {
      this.sweep?.run();
      if (sets.full) return;
      if (lead.queue.size === 0) break;
      const message = lead.first;
      time.load(messages.times, message);
      const isWanted = track.range.includes(messages.times, message);
      const own = track.alignment.matchesOwn ? message : NO_MESSAGE;
      const outcome = isWanted ? track.gather(1, keyed ? messages.keyOf(message) : 0, own) : Outcome.MISS;
      if (outcome === Outcome.WAIT) return;
      lead.queue.take();
      if (outcome === Outcome.SET) {
        sets.messages[track.commit(1, message)] = message;
        lead.ledger.used++;
      } else lead.ledger.drop(message, isWanted ? this.missReason : "out-of-range");
      track.leaveTime();
    }
    this.waitForLead();
  }

  horizon(): Instant {
    const lead = this.track.lanes[0];
    if (lead.queue.size === 0) return this.earliest.copy(lead.order.next());
    return this.earliest.load(this.track.messages.times, lead.first);
  }

  private waitForLead(): void {
    const { track } = this;
    const [lead] = track.lanes;
    if (lead.idle) {
      for (const { order } of track.lanes) {
        if (order.newest !== NO_MESSAGE) lead.refuseThrough(this.earliest.load(track.messages.times, order.newest));
      }
    }
    // A later row with the last time may yet want its own message.
    track.advance(1, track.alignment.matchesOwn ? this.horizon().add(BACK_ONE_TICK) : this.horizon());
    track.awaited = 0;
    if (lead.idle || lead.order.closed) track.awaitSlowest();
  }
}
