import { LimitError } from "../core/errors.js";
import { formatBytes } from "../core/words.js";
import type { Input } from "../inputs/input.js";
import { acceptsIdleTimeout, acceptsSort, awaitsPorts } from "../plan/conflicts.js";
import { isGiven } from "../plan/declare.js";
import { MOST_HELD_BYTES } from "./collector.js";
import type { StepContext } from "./step-context.js";

/** A pipe is read this far ahead whenever another input is dry. */
const READ_AHEAD_BYTES = 1 << 20;
/** Further than that only once the silence has lasted, since back-pressure is better where the other is merely slow. */
const PATIENCE_MILLISECONDS = 100;
const PATIENCE_AT_LIMIT_MILLISECONDS = 2000;

export function bufferFull(context: StepContext, awaited: string): LimitError {
  const { mostBufferBytes } = context.plan;
  const limit = `the waiting messages and keys have passed the --max-buffer limit of ${formatBytes(mostBufferBytes)}`;
  return new LimitError(
    !awaitsPorts(context.plan) ? limit : `${limit}, while ${awaited} is awaited`,
    remedies(context),
  );
}

/** Names only what can have filled the buffer, and only options that this run would take. */
function remedies({ isLive, plan }: StepContext): string {
  const { inputs, mostBufferBytes, options } = plan;
  const holdsBack = isGiven(options.lateness);
  const mayBeSilent = isLive && acceptsIdleTimeout(plan);
  const maySort = !isLive && !options.sort && acceptsSort(options);
  const sentences = [
    holdsBack && "Every row within --lateness of the newest is held back.",
    isGiven(options.by) && "Each key of --by takes room too.",
    mayBeSilent && !holdsBack && "See why it is silent or behind.",
    mostBufferBytes < MOST_HELD_BYTES && "Raise --max-buffer.",
    maySort && holdsBack && "--sort, in place of --lateness, orders rows through temporary files.",
    maySort &&
      !holdsBack &&
      inputs.length === 1 &&
      awaitsPorts(plan) &&
      "If the port's rows come later in the file, add --sort.",
    mayBeSilent &&
      `${options.idleTimeout ? "A shorter " : ""}--idle-timeout stops the wait for a port that has gone quiet.`,
  ];
  return sentences.filter(Boolean).join(" ");
}

export function queuedBytes({ inputs }: StepContext): number {
  return inputs.reduce((sum, input) => sum + (input.isLive ? input.queue.bytes : 0), 0);
}

/**
 * Keeps other pipes flowing while one input is dry, or a producer that feeds several would block and never get to it.
 * `room` is what is left of the buffer. Returns how many milliseconds may pass before it is called again.
 */
export function drainPipes(others: readonly Input[], dryFor: number, room: number, onFull: () => Error): number {
  const pipes = others.filter(({ isPiped, queue }) => isPiped && !queue.isExhausted);
  if (pipes.length === 0) return Infinity;
  if (room <= 0) {
    if (dryFor >= PATIENCE_AT_LIMIT_MILLISECONDS) throw onFull();
    return PATIENCE_AT_LIMIT_MILLISECONDS - dryFor;
  }
  const flowing = pipes.filter(({ queue }) => dryFor >= PATIENCE_MILLISECONDS || queue.bytes < READ_AHEAD_BYTES);
  for (const { queue } of flowing) queue.pull();
  return flowing.length < pipes.length ? PATIENCE_MILLISECONDS - dryFor : Infinity;
}
