import { LimitError } from "../errors.js";
import type { Input } from "../read/input.js";
import { formatBytes } from "../words.js";
import type { Session } from "./session.js";

/** A pipe is read this far ahead whenever another input is dry. */
const READ_AHEAD_BYTES = 1 << 20;
/** Further than that only once the silence has lasted, since back-pressure is better where the other is merely slow. */
const PATIENCE_MILLISECONDS = 100;
const PATIENCE_AT_LIMIT_MILLISECONDS = 2000;

export function bufferFull({ plan }: Session, awaited: string): LimitError {
  return new LimitError(
    `the waiting messages and keys have passed the --max-buffer limit of ${formatBytes(plan.mostBufferBytes)}, while ${awaited} is awaited`,
    "See why it is silent or behind. Otherwise raise --max-buffer, or give up on a live port with --idle-timeout.",
  );
}

export function queuedBytes({ inputs }: Session): number {
  return inputs.reduce((sum, input) => sum + (input.isLive ? input.supply.bytes : 0), 0);
}

/**
 * Keeps other pipes flowing while one input is dry, or a producer that feeds several would block and never get to it.
 * `room` is what is left of the buffer. Returns how many milliseconds may pass before it is called again.
 */
export function drainPipes(others: readonly Input[], dryFor: number, room: number, onFull: () => Error): number {
  const pipes = others.filter(({ isPiped, supply }) => isPiped && !supply.isExhausted);
  if (pipes.length === 0) return Infinity;
  if (room <= 0) {
    if (dryFor >= PATIENCE_AT_LIMIT_MILLISECONDS) throw onFull();
    return PATIENCE_AT_LIMIT_MILLISECONDS - dryFor;
  }
  const flowing = pipes.filter(({ supply }) => dryFor >= PATIENCE_MILLISECONDS || supply.bytes < READ_AHEAD_BYTES);
  for (const { supply } of flowing) supply.pull();
  return flowing.length < pipes.length ? PATIENCE_MILLISECONDS - dryFor : Infinity;
}
