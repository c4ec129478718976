import type { DropListener } from "../../core/messages/ledger.js";
import type { Messages } from "../../core/messages/messages.js";
import { Aligner } from "../align/aligner.js";
import type { Alignment } from "../align/matcher.js";
import { Deliveries, REFUSED, type Router } from "./routing.js";

/** The demultiplexer: an inner join of the data with its controls, whose sets say where the data goes. */
export class Demux extends Aligner {
  readonly deliveries = new Deliveries();

  constructor(
    messages: Messages,
    alignment: Alignment,
    listener: DropListener,
    private readonly router: Router,
  ) {
    super(messages, alignment, listener, "no-control");
  }

  override step(): boolean {
    const { deliveries, router, sets } = this;
    const more = super.step();
    if (router.routeAll) router.routeAll(sets, deliveries, this.dropUnrouted);
    else this.routeEach();
    sets.count = 0;
    return more;
  }

  private routeEach(): void {
    const { deliveries, router, sets } = this;
    for (let base = 0; base < sets.count * sets.width; base += sets.width) {
      const message = sets.messages[base];
      const count = router.route(sets.messages, base);
      for (let index = 0; index < count; index++) deliveries.add(router.chosen[index], message);
      if (count === 0) this.dropUnrouted(message);
      if (count !== REFUSED) continue;
      this.ledgers[0].used--;
      this.ledgers[0].read--;
    }
  }

  private readonly dropUnrouted = (message: number): void => {
    this.ledgers[0].used--;
    this.ledgers[0].drop(message, "unrouted");
  };
}
