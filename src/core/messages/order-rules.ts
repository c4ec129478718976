// From what is asked of a port's order to its rules. The command and the library both settle them here.
import { UsageError } from "../errors.js";
import type { Duration } from "../time/duration.js";
import type { DuplicatePolicy, OrderRules } from "./order.js";

export interface OrderRequest {
  duplicates?: DuplicatePolicy;
  lateness?: Duration;
  maxJump?: Duration;
}

export function settleOrder(
  own: OrderRequest,
  common: OrderRequest,
  usual: Pick<OrderRules, "duplicates" | "keyed">,
  ticksOf: (duration: Duration) => bigint,
): OrderRules {
  const lateness = own.lateness ?? common.lateness;
  const maxJump = own.maxJump ?? common.maxJump;
  if (maxJump && maxJump.amount <= 0n) throw new UsageError(`--max-jump must be above zero, not ${maxJump.text}`);
  return {
    duplicates: own.duplicates ?? common.duplicates ?? usual.duplicates,
    lateness: lateness ? ticksOf(atLeastZero("--lateness", lateness)) : 0n,
    maxJump: maxJump && ticksOf(maxJump),
    keyed: usual.keyed,
  };
}

export function atLeastZero(option: string, duration: Duration): Duration {
  if (duration.amount < 0n) throw new UsageError(`${option} cannot be negative: ${duration.text}`);
  return duration;
}
