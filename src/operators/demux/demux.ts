import type { DropListener } from "../../core/messages/ledger.js";
import type { Messages } from "../../core/messages/messages.js";
import { Results } from "../../core/messages/results.js";
import { THRESHOLDS } from "../../core/thresholds.js";
import { Aligner } from "../align/aligner.js";
import type { Alignment } from "../align/matcher.js";
import { REFUSED, type Router } from "./routing.js";

/** The demultiplexer: an inner join of the data with its controls, whose sets say where the data goes. */
export class DemuxOperator extends Aligner {
  readonly results = new Results(1, this.sets.memory);
  private notRouted = 0;

  constructor(
    messages: Messages,
    alignment: Alignment,
    listener: DropListener,
    private readonly router: Router,
  ) {
    super(messages, alignment, listener, "no-control");
  }

  step(): boolean {
    const { results, router, sets } = this;
    const more = this.align();
    this.notRouted = 0;
    if (router.routeAll) router.routeAll(sets, results, this.dropAllUnrouted);
    else {
      const all = sets.messages.subarray(0, sets.count * sets.width);
      const size = THRESHOLDS.vectorRows * sets.width;
      for (let at = 0; at < all.length; at += size) this.routeEach(all.subarray(at, at + size), sets.width);
    }
    this.ledgers[0].used += sets.count - this.notRouted;
    sets.count = 0;
    return more;
  }

  private routeEach(sets: Int32Array, width: number): void {
    const { results, router } = this;
    router.prepare?.(sets, width);
    for (let base = 0; base < sets.length; base += width) {
      const message = sets[base];
      const count = router.route(sets, base);
      for (let index = 0; index < count; index++) results.add(router.chosen[index], message);
      if (count > 0) continue;
      this.notRouted++;
      if (count === REFUSED) this.ledgers[0].refuse();
      else this.ledgers[0].drop(message, "unrouted");
    }
  }

  private readonly dropAllUnrouted = (messages: Int32Array, count: number): void => {
    this.notRouted += count;
    this.ledgers[0].dropAll(messages, count, "unrouted");
  };
}
