import { Instant } from "../time/instant.js";
import type { Order } from "./order.js";

/** The time that lies this far behind the newest of the ports other than one. Minus infinity if they have had no message. */
export function behindOthers(orders: readonly Order[], port: number, distance: Instant): Instant {
  const furthest = orders
    .flatMap((order, other) => (other === port ? [] : order.newestTime()))
    .reduce((one, other) => (other.finite && other.compare(one) > 0 ? other : one), new Instant());
  return furthest.finite ? furthest.add(Instant.of(-distance.ticks)) : furthest;
}
