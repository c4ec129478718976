// The one loop that awaits. It reads the input that the next result waits for, so memory stays flat, and it alone deals
// with back-pressure, flushing, idle ports, signals and checkpoints.
import { MOST_BATCH_BYTES } from "../formats/text/scanner.js";
import type { Reader } from "../inputs/reader.js";
import { nextTurn } from "../io/notifier.js";
import { hasLostReader, type Outputs } from "../io/outputs.js";
import { collectIfDue, waitingBytes } from "./collector.js";
import { bufferFull, drainPipes, queuedBytes } from "./drain.js";
import type { Engine } from "./engine.js";
import { Idleness } from "./idleness.js";
import type { Progress } from "./report/progress.js";
import type { Session } from "./session.js";
import type { Checkpoints } from "./state/checkpoints.js";

export interface LoopParts {
  session: Session;
  engine: Engine;
  outputs: Outputs;
  checkpoints: Checkpoints | undefined;
  progress: Progress | undefined;
}

const STEPS_IN_A_TURN = 4;
/** After a signal, results that are due are written for this long. A state keeps those that are left. */
const GRACE_MILLISECONDS = 500;
/** While the awaited input is paused, other files are read only this far. The rest can wait where it is. */
const READ_AHEAD_BYTES = 16 << 20;

export class Loop {
  private readonly budget: number;
  private readonly idleness: Idleness | undefined;
  /** An input's error waits until all that came before it in the output is written. */
  private readonly failures = new Map<Reader, Error>();
  private steps = 0;
  private deadline: number | undefined;
  private dry: { reader: Reader; since: number } | undefined;

  constructor(private readonly parts: LoopParts) {
    const { engine, session } = parts;
    const { inputs, mostBufferBytes, options } = session.plan;
    this.budget = Math.ceil(Math.min(MOST_BATCH_BYTES, Math.min(mostBufferBytes / 4, 1 << 20) / inputs.length) / 8) * 8;
    const wasIdle = (port: number) => !session.inputs[engine.mapping.ports[port].input].isSettled;
    if (options.idleTimeout) this.idleness = new Idleness(engine.operator, options.idleTimeout, wasIdle);
  }

  /** Whether nobody is left to read what the run writes. */
  get isAbandoned(): boolean {
    const { outputs, session } = this.parts;
    const { state, statsFile } = session.plan.options;
    if (!outputs.all.some(hasLostReader)) return false;
    return (
      state !== undefined || outputs.all.every((output) => hasLostReader(output) || output.location.path === statsFile)
    );
  }

  async run(): Promise<void> {
    for (let reader; ;) {
      while (this.work()) await this.rest();
      if (this.isAbandoned || !(reader = this.nextReader())) break;
      if (!this.step(reader)) await this.waitFor(reader);
      // A pipe holds less than two steps take, so it is emptied after each.
      else if (reader.input.isPiped || ++this.steps % STEPS_IN_A_TURN === 0) {
        await this.rest();
        // A tagged input need never run dry for one of its ports to be silent.
        if (this.parts.session.inputs.length === 1) this.giveUpIfIdle();
      }
    }
    this.throwFailure();
    const { engine, session } = this.parts;
    // With no state to keep them, what has been read of followed files is written now.
    if (!session.interruption || session.pauses || !session.plan.options.follow) return;
    for (const reader of engine.readers) while (reader.input.isSettled && reader.stopWaiting(this.budget)) this.work();
  }

  /** That of the awaited input, if it has one, since how far the others have been read depends on sizes and timing. */
  private throwFailure(): void {
    if (this.failures.size > 0) throw this.failures.get(this.awaitedReader()) ?? [...this.failures.values()][0];
  }

  /** Writes a batch of results. Returns whether to go on to another, after a rest. */
  private work(): boolean {
    const { engine, session } = this.parts;
    let more;
    try {
      more = engine.operator.step();
    } finally {
      engine.writer.write();
    }
    collectIfDue(engine, session.plan.mostBufferBytes);
    if (waitingBytes(engine) > session.plan.mostBufferBytes)
      throw this.failures.values().next().value ?? this.overflow();
    if (!more || this.isAbandoned) return false;
    return !session.interruption || performance.now() < (this.deadline ??= performance.now() + GRACE_MILLISECONDS);
  }

  private awaitedReader(): Reader {
    const { operator, readers, mapping } = this.parts.engine;
    return readers[mapping.ports[operator.awaited].input];
  }

  private nextReader(): Reader | undefined {
    const { engine, session } = this.parts;
    const awaited = this.awaitedReader();
    if (this.failures.has(awaited)) return undefined;
    if (awaited.status === "open" && !session.interruption) return awaited;
    const open = engine.readers.filter((reader) => reader.status === "open" && !this.failures.has(reader));
    const hasRoom =
      engine.store.fresh + waitingBytes(engine) < Math.min(READ_AHEAD_BYTES, session.plan.mostBufferBytes / 4);
    // What has been taken from a pipe cannot be read again, so it is worked through even after a signal.
    const piped = open.find(({ input, isMidStream }) => {
      if (input.queue.isKept && !hasRoom) return false;
      return isMidStream || (input.isPiped && (input.isSettled || !input.queue.isExhausted));
    });
    if (session.interruption) return piped?.isMerging ? undefined : piped;
    return piped ?? (awaited.status === "ended" || hasRoom ? open.at(0) : undefined);
  }

  /** Returns false if the input needs more bytes. */
  private step(reader: Reader): boolean {
    const { checkpoints, engine } = this.parts;
    const { input, ingester } = reader;
    try {
      if (!input.isSettled) {
        if (input.isLive && input.probeQueue()) ingester.timing = engine.timingFor(input);
        else if (input.isLive && !input.queue.isExhausted) return false;
        else reader.status = "paused";
      } else if (!reader.step(this.budget)) return false;
      if (reader.status === "ended") this.closePorts(input.index);
    } catch (error) {
      this.failures.set(reader, error as Error);
    }
    if (this.dry?.reader === reader) this.dry = undefined;
    checkpoints?.noteChange();
    return true;
  }

  private closePorts(input: number): void {
    const { operator, mapping } = this.parts.engine;
    mapping.ports.forEach((port, index) => {
      if (port.input === input) operator.close(index);
    });
  }

  private async rest(): Promise<void> {
    const { checkpoints, outputs, progress, session } = this.parts;
    await nextTurn();
    const start = performance.now();
    while (outputs.isCongested) await session.notifier.wait();
    outputs.check();
    progress?.update();
    if (this.failures.size === 0) await checkpoints?.saveIfDue();
    this.idleness?.excuse(performance.now() - start);
  }

  private async waitFor(reader: Reader): Promise<void> {
    const { checkpoints, engine, outputs, progress, session } = this.parts;
    const { isLive, queue } = reader.input;
    const queued = queue.items.length;
    const hasCome = () => queue.items.length > queued || queue.isExhausted;
    queue.pull();
    await (isLive ? nextTurn() : session.notifier.wait());
    if (hasCome() || !isLive) return;
    this.throwFailure();
    engine.writer.writeHeaders(false);
    outputs.send();
    await this.rest();
    // The rest may have used up the notifier's news of a signal. A pipe notifies again as it ends, but a followed file does not.
    if (hasCome() || this.isAbandoned || (session.interruption && !reader.input.isPiped)) return;
    const untilIdle = this.giveUpIfIdle();
    if (untilIdle === 0 || (!this.idleness?.isPressing && this.stepOthers(reader, untilIdle))) return;
    if (this.dry?.reader !== reader) this.dry = { reader, since: performance.now() };
    const room = session.plan.mostBufferBytes - waitingBytes(engine) - queuedBytes(session);
    const others = session.inputs.filter((input) => input !== reader.input);
    const patience = drainPipes(others, performance.now() - this.dry.since, room, () => this.overflow());
    await session.notifier.wait(
      Math.min(patience, untilIdle, checkpoints?.remaining() ?? Infinity, progress?.remaining() ?? Infinity),
    );
  }

  /** Returns 0 if the awaited port was given up, and otherwise the milliseconds until that is worth trying. */
  private giveUpIfIdle(): number {
    const remaining = this.idleness?.giveUpIfIdle() ?? Infinity;
    if (remaining === 0) this.parts.checkpoints?.noteChange();
    return remaining;
  }

  /** While the awaited input is dry, the others may have errors to show, or messages for which it can be given up. */
  private stepOthers(dry: Reader, untilIdle: number): boolean {
    const { engine, session } = this.parts;
    const isOverdue = this.idleness !== undefined && untilIdle === Infinity;
    const room = Math.min(MOST_BATCH_BYTES * 32, session.plan.mostBufferBytes / 2);
    if (engine.store.fresh + waitingBytes(engine) > room && !isOverdue) return false;
    return engine.readers.some((reader) => {
      if (reader === dry || reader.status !== "open" || !(reader.input.isLive || isOverdue)) return false;
      const hasStepped = this.step(reader);
      if (!hasStepped) reader.input.queue.pull();
      return hasStepped;
    });
  }

  private overflow(): Error {
    const { engine, session } = this.parts;
    const { id, name } = engine.mapping.ports[engine.operator.awaited];
    return bufferFull(session, /^[ioc]\d+$/.test(name) ? `port ${id}` : `port ${id} (${name})`);
  }
}
