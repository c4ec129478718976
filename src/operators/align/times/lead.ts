import type { DropReason } from "../../../core/messages/ledger.js";
import { NO_MESSAGE } from "../../../core/messages/messages.js";
import { Instant } from "../../../core/time/instant.js";
import { type Matcher, Outcome } from "../matcher.js";
import type { OutputTimes } from "./output-times.js";
import { Repeats } from "./repeats.js";
import { Sweep } from "./sweep.js";

const BACK_ONE_TICK = Instant.of(-1n);

/** One output time for each message of the first port. Whoever takes a set counts that message, by what becomes of it. */
export class LeadTimes implements OutputTimes {
  private readonly earliest = new Instant();
  private readonly sweep: Sweep | undefined;
  private readonly repeats: Repeats | undefined;

  constructor(
    private readonly matcher: Matcher,
    private readonly missReason: DropReason,
  ) {
    this.sweep = Sweep.of(matcher, missReason);
    this.repeats = Repeats.of(matcher, missReason);
  }

  run(): void {
    const { matcher } = this;
    const { messages, sets, time } = matcher;
    const lead = matcher.cursors[0];
    const { keyed } = lead.rules;
    while (lead.queue.size > 0) {
      this.sweep?.run();
      if (sets.full || matcher.isSaturated) return;
      if (lead.queue.size === 0) break;
      const message = lead.first;
      time.load(messages.times, message);
      const isWanted = matcher.range.includes(messages.times, message);
      const own = matcher.alignment.matchesOwn ? message : NO_MESSAGE;
      const outcome = isWanted ? matcher.gather(1, keyed ? messages.keyOf(message) : 0, own) : Outcome.MISS;
      if (outcome === Outcome.WAIT) return;
      lead.queue.take();
      if (outcome === Outcome.SET) {
        sets.messages[matcher.commit(1, message)] = message;
        this.repeats?.addSets();
      } else {
        lead.ledger.drop(message, isWanted ? this.missReason : "out-of-range");
        if (isWanted) this.repeats?.dropMisses();
      }
      matcher.leaveTime();
    }
    this.waitForLead();
  }

  horizon(): Instant {
    const lead = this.matcher.cursors[0];
    if (lead.queue.size === 0) return this.earliest.copy(lead.order.watermark());
    return this.earliest.load(this.matcher.messages.times, lead.first);
  }

  private waitForLead(): void {
    const { matcher } = this;
    const [lead] = matcher.cursors;
    if (lead.idle) {
      for (const { order } of matcher.cursors) {
        if (order.newest !== NO_MESSAGE) lead.refuseThrough(this.earliest.load(matcher.messages.times, order.newest));
      }
    }
    // A later row with the last time may yet want its own message.
    matcher.advance(1, matcher.alignment.matchesOwn ? this.horizon().add(BACK_ONE_TICK) : this.horizon());
    matcher.awaited = 0;
    if (lead.idle || lead.order.closed) matcher.awaitSlowest();
  }
}
