import { uptime } from "../core/uptime.js";
import { bufferFull, drainPipes, queuedBytes } from "./drain.js";
import type { StepContext } from "./step-context.js";

/** With `--max-wait`, the run starts without an input whose first row comes this much later than another's. */
const FIRST_ROW_MILLISECONDS = 1000;

/** Waits until every input has shown its first row, ended or been given up. Returns false after a pause or a signal. */
export async function settleInputs(context: StepContext): Promise<boolean> {
  const { inputs } = context;
  for (const input of inputs) {
    if (input.isLive && !input.isPiped) await input.probeOrder();
    if (input.isReadOnce) input.queue.pull();
    else await input.probeFiles();
  }
  const {
    maxWait,
    stamp,
    idleTimeout = stamp ? 0 : maxWait ? FIRST_ROW_MILLISECONDS : Infinity,
  } = context.plan.options;
  let heard = { at: uptime(), bytes: -1, canGiveUp: false };
  for (;;) {
    const open = inputs.filter(
      (input) => !input.isSettled && input.isReadOnce && !input.probeQueue() && !input.queue.isExhausted,
    );
    if (open.length === 0 || (context.isInterrupted && !open.some(({ isPiped }) => isPiped))) break;
    const bytes = open.reduce((sum, { queue }) => sum + queue.bytes, 0);
    const canGiveUp =
      inputs.some(({ profile }) => profile?.firstTime !== undefined) && open.every(({ obstacle }) => !obstacle);
    // Silence counts from when another input has a row that it holds up.
    if (bytes !== heard.bytes || canGiveUp !== heard.canGiveUp) heard = { at: uptime(), bytes, canGiveUp };
    const dryFor = uptime() - heard.at;
    if (canGiveUp && dryFor >= idleTimeout) {
      for (const input of open) input.settleProvisionally();
      break;
    }
    const room = context.plan.mostBufferBytes - queuedBytes(context);
    const obstacle = open.find((input) => input.obstacle && input.queue.bytes > context.plan.mostBufferBytes)?.obstacle;
    if (obstacle) throw obstacle;
    for (const { queue } of open) queue.pull();
    const others = inputs.filter((input) => !open.includes(input));
    const patience = drainPipes(others, dryFor, room, () =>
      bufferFull(context, `port ${open[0].plan.port} (${open[0].plan.name})`),
    );
    await context.notifier.wait(Math.min(patience, canGiveUp ? idleTimeout - dryFor : Infinity));
  }
  if (context.isInterrupted && !context.pauses)
    for (const input of inputs) if (!input.profile) input.settleOnWhatCame();
  return inputs.every(({ profile }) => profile);
}

/** Reads pipes to their end, so that all they hold can be kept for a later run. */
export async function exhaustPipes(context: StepContext): Promise<void> {
  for (let open; (open = context.inputs.filter(({ isPiped, queue }) => isPiped && !queue.isExhausted)).length > 0;) {
    if (queuedBytes(context) > context.plan.mostBufferBytes) throw bufferFull(context, "the first row of an input");
    for (const { queue } of open) queue.pull();
    await context.notifier.wait();
  }
}
