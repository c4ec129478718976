// The loop of one step. It reads the input that the next result waits for, and others only a little ahead, so memory stays
// flat. It alone deals with back-pressure, flushing, idle ports, signals and checkpoints.
import { LimitError } from "../core/errors.js";
import { MOST_BATCH_BYTES } from "../core/rows/store.js";
import { uptime } from "../core/uptime.js";
import { formatBytes } from "../core/words.js";
import type { Reader } from "../inputs/reader.js";
import { nextTurn } from "../io/notifier.js";
import { budgetOf, collectIfDue, waitingBytes } from "./collector.js";
import type { Downstream } from "./downstream.js";
import { bufferFull, drainPipes, queuedBytes } from "./drain.js";
import type { Engine } from "./engine.js";
import type { Heartbeat } from "./heartbeat.js";
import { Idleness } from "./idleness.js";
import type { Partitions } from "./partitions/partitions.js";
import { Refills } from "./refills.js";
import type { Progress } from "./report/progress.js";
import type { Checkpoints } from "./state/checkpoints.js";
import type { StepContext } from "./step-context.js";

/** What looks at a run between its batches. */
export interface Watchers {
  checkpoints?: Checkpoints;
  progress?: Progress;
}

export interface LoopParts extends Watchers {
  context: StepContext;
  engine: Engine;
  downstream: Downstream;
  heartbeat?: Heartbeat | undefined;
  partitions?: Partitions | undefined;
}

const READS_IN_A_TURN = 4;
/** After a signal, results that are due are written for this long. A state keeps those that are left. */
const GRACE_MILLISECONDS = 500;
/** While the awaited input is paused, other files are read only this far. The rest can wait where it is. */
const READ_AHEAD_BYTES = 16 << 20;
/** Refills go by counts of rows, which may grow wider. So they stop at this much, a little over what usual ones come to. */
const REFILL_BYTES = 24 << 20;

export class Loop {
  private readonly budget: number;
  private readonly idleness: Idleness | undefined;
  private readonly refills: Refills | undefined;
  /** An input's error waits until all that came before it in the output is written. */
  private readonly failures = new Map<Reader, Error>();
  private reads = 0;
  private deadline: number | undefined;
  private dry: { reader: Reader; since: number } | undefined;

  constructor(private readonly parts: LoopParts) {
    const { engine, context } = parts;
    const { options } = context.plan;
    this.budget = budgetOf(context.plan);
    this.refills = Refills.of(engine);
    const wasIdle = (port: number) => !context.inputs[engine.mapping.ports[port].input].isSettled;
    if (options.idleTimeout) this.idleness = new Idleness(engine.operator, options.idleTimeout, wasIdle);
  }

  async run(): Promise<void> {
    for (let reader; ;) {
      while (this.work()) await this.rest();
      if (this.parts.downstream.isAbandoned) break;
      if (this.passTime()) continue;
      if (!(reader = this.nextReader())) {
        if (!(await this.parts.partitions?.passBoundary(this.failures.size > 0))) break;
        await this.rest();
      } else if (!this.read(reader)) await this.waitFor(reader);
      else if (this.refills) await this.refill(this.refills);
      // A pipe holds less than two reads take, so it is emptied after each. A chunk that is asked for early needs a turn too.
      else if (reader.input.isPiped || reader.input.queue.isPulling || ++this.reads % READS_IN_A_TURN === 0) {
        await this.rest();
        if (this.parts.context.inputs.length === 1) this.giveUpIfIdle();
      }
    }
    this.throwFailure();
    const { engine, context } = this.parts;
    // With no state to keep them, what has been read of followed files is written now.
    if (!context.isInterrupted || context.pauses || !context.plan.options.follow) return;
    for (const reader of engine.readers) while (reader.input.isSettled && reader.stopWaiting(this.budget)) this.work();
  }

  /** That of the awaited input, if it has one, since how far the others have been read depends on sizes and timing. */
  private throwFailure(): void {
    if (this.failures.size > 0)
      throw this.failures.get(this.parts.engine.awaitedReader) ?? [...this.failures.values()][0];
  }

  /** Writes a batch of results. Returns whether to go on to another, after a rest. */
  private work(): boolean {
    const { engine, context } = this.parts;
    let more;
    try {
      more = engine.operator.step();
    } finally {
      if (this.parts.heartbeat && engine.operator.results.count > 0) this.parts.checkpoints?.noteChange();
      engine.write();
    }
    collectIfDue(engine, context.plan.mostBufferBytes);
    if (waitingBytes(engine) > context.plan.mostBufferBytes)
      throw this.failures.values().next().value ?? this.overflow();
    if (!more || this.parts.downstream.isAbandoned) return false;
    return !context.isInterrupted || uptime() < (this.deadline ??= uptime() + GRACE_MILLISECONDS);
  }

  private nextReader(): Reader | undefined {
    const { engine, context } = this.parts;
    const awaited = this.parts.engine.awaitedReader;
    if (this.failures.has(awaited)) return undefined;
    if (awaited.status === "open" && !context.isInterrupted) return awaited;
    const open = engine.readers.filter((reader) => reader.status === "open" && !this.failures.has(reader));
    // A partition's end is near, and a thread's work can be taken only if all inputs have come to it.
    const mustCatchUp = engine.maxWait !== undefined || awaited.status === "boundary";
    const room = Math.min(mustCatchUp ? Infinity : READ_AHEAD_BYTES, context.plan.mostBufferBytes / 4);
    const hasRoom = engine.store.fresh + waitingBytes(engine) < room;
    // What has been taken from a pipe cannot be read again, so it is worked through even after a signal.
    const piped = open.find(({ input, isMidStream }) => {
      if (input.queue.isKept && !hasRoom) return false;
      return isMidStream || (input.isPiped && (input.isSettled || !input.queue.isExhausted));
    });
    if (context.isInterrupted) return piped?.isMerging ? undefined : piped;
    return piped ?? (awaited.status === "ended" || hasRoom ? open.at(0) : undefined);
  }

  private async refill(refills: Refills): Promise<void> {
    const { context, engine } = this.parts;
    const room = Math.min(REFILL_BYTES, context.plan.mostBufferBytes / 2);
    for (const reader of refills.round()) {
      if (context.isInterrupted || this.failures.size > 0 || engine.store.fresh + waitingBytes(engine) > room) break;
      if (!this.read(reader)) await this.waitFor(reader);
    }
    await this.rest();
  }

  /** Returns false if the input needs more bytes. */
  private read(reader: Reader): boolean {
    const { checkpoints, engine } = this.parts;
    const { input, ingester } = reader;
    try {
      if (!input.isSettled) {
        if (input.isLive && input.probeQueue()) ingester.timing = engine.timingFor(input);
        else if (input.isLive && !input.queue.isExhausted) return false;
        else reader.status = "paused";
      } else if (!reader.step(this.budget)) return false;
      if (reader.status === "ended") engine.closePortsOf(input.index);
    } catch (error) {
      checkpoints?.suspend();
      this.failures.set(reader, error as Error);
    }
    if (this.dry?.reader === reader) this.dry = undefined;
    checkpoints?.noteChange();
    return true;
  }

  private async rest(): Promise<void> {
    const { checkpoints, downstream, progress, context } = this.parts;
    await nextTurn();
    const start = uptime();
    while (downstream.isCongested) await context.notifier.wait();
    downstream.check();
    progress?.update();
    await checkpoints?.saveIfDue();
    this.idleness?.excuse(uptime() - start);
  }

  private async waitFor(reader: Reader): Promise<void> {
    const { checkpoints, engine, downstream, heartbeat, progress, context } = this.parts;
    const { isLive, queue } = reader.input;
    const queued = queue.items.length;
    const hasCome = () => queue.items.length > queued || queue.isExhausted;
    queue.pull();
    await (isLive ? nextTurn() : context.notifier.wait());
    if (hasCome() || !isLive) return;
    this.throwFailure();
    engine.writer.writeHeaders(false);
    downstream.send();
    await this.rest();
    // The rest may have used up the notifier's news of a signal. A pipe notifies again as it ends, but a followed file does not.
    if (hasCome() || this.parts.downstream.isAbandoned || (context.isInterrupted && !reader.input.isPiped)) return;
    const untilIdle = this.passTime() || this.limitWait() ? 0 : this.giveUpIfIdle();
    if (untilIdle === 0 || (!this.idleness?.isPressing && this.readOthers(reader, untilIdle))) return;
    if (this.dry?.reader !== reader) this.dry = { reader, since: uptime() };
    const room = context.plan.mostBufferBytes - waitingBytes(engine) - queuedBytes(context);
    const others = context.inputs.filter((input) => input !== reader.input);
    const patience = drainPipes(others, uptime() - this.dry.since, room, () => this.overflow());
    const due = [checkpoints, progress, heartbeat].map((timed) => timed?.remaining() ?? Infinity);
    await context.notifier.wait(Math.min(patience, untilIdle, ...due));
  }

  /** Returns whether more results may be due, although no more has been read. */
  private passTime(): boolean {
    const { context, engine, heartbeat } = this.parts;
    if (!context.isInterrupted && heartbeat?.beat()) return true;
    if (!engine.maxWait) return false;
    // A tagged input need never run dry for one of its ports to be silent.
    return (engine.awaitedReader.status === "paused" || context.inputs.length === 1) && this.limitWait();
  }

  /** Returns whether some results wait no longer. */
  private limitWait(): boolean {
    const { checkpoints, context, engine } = this.parts;
    const isLimited =
      engine.maxWait !== undefined && !context.isInterrupted && engine.operator.limitWait?.(engine.maxWait) === true;
    if (isLimited) checkpoints?.noteChange();
    return isLimited;
  }

  /** Returns 0 if the awaited port was given up, and otherwise the milliseconds until that is worth trying. */
  private giveUpIfIdle(): number {
    const remaining = this.idleness?.giveUpIfIdle() ?? Infinity;
    if (remaining === 0) this.parts.checkpoints?.noteChange();
    return remaining;
  }

  /** While the awaited input is dry, the others may have errors to show, or messages for which it can be given up. */
  private readOthers(dry: Reader, untilIdle: number): boolean {
    const { engine, context } = this.parts;
    const isOverdue = engine.maxWait !== undefined || (this.idleness !== undefined && untilIdle === Infinity);
    const room = Math.min(MOST_BATCH_BYTES * 16, context.plan.mostBufferBytes / 2);
    if (engine.store.fresh + waitingBytes(engine) > room && !isOverdue) return false;
    return engine.readers.some((reader) => {
      if (reader === dry || reader.status !== "open" || !(reader.input.isLive || isOverdue)) return false;
      const hasRead = this.read(reader);
      if (!hasRead) reader.input.queue.pull();
      return hasRead;
    });
  }

  private overflow(): Error {
    const { engine, context } = this.parts;
    const { retained } = engine.stage;
    if (retained && retained.bytes > engine.store.kept) {
      return new LimitError(
        `${retained.whenFull.cause} would take more than the ${formatBytes(context.plan.mostBufferBytes)} of --max-buffer`,
        `Raise --max-buffer. ${retained.whenFull.fix ?? ""}`,
      );
    }
    const { id, name } = engine.mapping.ports[engine.operator.awaited];
    return bufferFull(context, /^[ioc]\d+$/.test(name) ? `port ${id}` : `port ${id} (${name})`);
  }
}
