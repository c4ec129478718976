import { TICKS_PER_UNIT } from "../../core/time/ticks.js";

const COUNTER_BITS = [16n, 24n, 31n, 32n];

/** The count at which a counter starts again, if a fall looks like that. Both are ticks of the input's own unit. */
export function wrapOfFall(from: bigint, to: bigint): bigint | undefined {
  return COUNTER_BITS.map((bits) => 1n << bits).find((count) => {
    const sixteenth = (count * TICKS_PER_UNIT) / 16n;
    return from >= sixteenth * 15n && from < sixteenth * 16n && to >= 0n && to < sixteenth;
  });
}
