import type { Input } from "../inputs/input.js";
import { bufferFull, drainPipes, queuedBytes } from "./drain.js";
import type { Session } from "./session.js";

/** Waits until every input has shown its first row, ended or been given up. Returns false after a pause or a signal. */
export async function settleInputs(session: Session): Promise<boolean> {
  const { inputs } = session;
  const probesQueue = (input: Input) => input.isLive || input.hasHeld;
  for (const input of inputs) {
    if (input.isLive && !input.isPiped) await input.probeOrder();
    if (probesQueue(input)) input.queue.pull();
    else await input.probeFiles();
  }
  const { idleTimeout = Infinity } = session.plan.options;
  let heard = { at: performance.now(), bytes: -1, canGiveUp: false };
  for (;;) {
    const open = inputs.filter(
      (input) => !input.isSettled && probesQueue(input) && !input.probeQueue() && !input.queue.isExhausted,
    );
    if (open.length === 0 || (session.interruption && !open.some(({ isPiped }) => isPiped))) break;
    const bytes = open.reduce((sum, { queue }) => sum + queue.bytes, 0);
    const canGiveUp =
      inputs.some(({ profile }) => profile?.firstTime !== undefined) && open.every(({ obstacle }) => !obstacle);
    // Silence counts from when another input has a row that it holds up.
    if (bytes !== heard.bytes || canGiveUp !== heard.canGiveUp) heard = { at: performance.now(), bytes, canGiveUp };
    const dryFor = performance.now() - heard.at;
    if (canGiveUp && dryFor >= idleTimeout) {
      for (const input of open) input.settleProvisionally();
      break;
    }
    const room = session.plan.mostBufferBytes - queuedBytes(session);
    const obstacle = open.find((input) => input.obstacle && input.queue.bytes > session.plan.mostBufferBytes)?.obstacle;
    if (obstacle) throw obstacle;
    for (const { queue } of open) queue.pull();
    const others = inputs.filter((input) => !open.includes(input));
    const patience = drainPipes(others, dryFor, room, () =>
      bufferFull(session, `port ${open[0].plan.port} (${open[0].plan.name})`),
    );
    await session.notifier.wait(Math.min(patience, canGiveUp ? idleTimeout - dryFor : Infinity));
  }
  if (session.interruption && !session.pauses) for (const input of inputs) if (!input.profile) input.settleOnWhatCame();
  return inputs.every(({ profile }) => profile);
}

/** Reads pipes to their end, so that all they hold can be kept for a later run. */
export async function exhaustPipes(session: Session): Promise<void> {
  for (let open; (open = session.inputs.filter(({ isPiped, queue }) => isPiped && !queue.isExhausted)).length > 0;) {
    if (queuedBytes(session) > session.plan.mostBufferBytes) throw bufferFull(session, "the first row of an input");
    for (const { queue } of open) queue.pull();
    await session.notifier.wait();
  }
}
