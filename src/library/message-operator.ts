import {
  DuplicateTimeError,
  LimitError,
  StateError,
  type StreamopError,
  UnknownPortError,
  UsageError,
} from "../core/errors.js";
import type { PortAccounts } from "../core/messages/ledger.js";
import { NO_MESSAGE } from "../core/messages/messages.js";
import type { PortType } from "../core/messages/port-type.js";
import { Drift } from "../core/time/drift.js";
import { Instant, ticksAt } from "../core/time/instant.js";
import type { Aligner } from "../operators/align/aligner.js";
import {
  checkedMessage,
  checkedValue,
  keyOf,
  loadTime,
  type Message,
  type TaggedMessage,
  type Time,
  timeOfTicks,
} from "./message.js";
import type { Settings } from "./options.js";
import { checkState, escape, savedOperatorOf, type SerializedState, stateOf, unescape } from "./serialization.js";
import { type Entry, MessageTable } from "./table.js";

export interface OperatorStats {
  ports: Record<string, PortAccounts>;
  outputs: Record<string, number>;
}

export type Emit = (output: number, message: Message) => void;

export interface Blueprint extends Settings {
  ports: { id: string; type: PortType }[];
  outputs: number;
  /** Anything else that saved state must agree on. */
  traits: unknown;
  /** Whether a message after the first of its result says what time it came with. */
  sourceTimes?: boolean;
  build(table: MessageTable): Aligner;
}

/** Gives the engine's operators a message at a time. All that `Join` and `Demultiplexer` share is here. */
export abstract class MessageOperator {
  private table = new MessageTable();
  private core: Aligner;
  private readonly time = new Instant();
  private counts: number[];
  private prefersBigint = false;
  private isFinished = false;
  private readonly shifts: (Instant | undefined)[];
  private drifts: (Drift | undefined)[];
  private readonly configuration: string;

  protected constructor(
    readonly id: string,
    private readonly blueprint: Blueprint,
  ) {
    const { alignment, by, outputs, ports, shifts, traits } = blueprint;
    this.core = blueprint.build(this.table);
    this.counts = new Array<number>(outputs).fill(0);
    this.shifts = shifts.map((shift) => (shift === 0n ? undefined : Instant.of(shift)));
    this.drifts = this.makeDrifts();
    const { every, how, oneToOne = false, since, until } = alignment;
    const rules = alignment.ports.map(({ duplicates, lateness, match, tolerance }, port) =>
      [ports[port].id, ports[port].type, match, tolerance, duplicates, lateness, shifts[port]].join(" "),
    );
    const drifts = this.drifts.some(Boolean) ? [blueprint.drifts, blueprint.timeUnit] : [];
    this.configuration = [rules.join("; "), how, every?.step, oneToOne, by, since, until, traits, ...drifts].join(
      " | ",
    );
  }

  /** Takes a message for the port that it names, like `i1` or `c2`. `o1` is read as `i1`, so operators chain. */
  receive(tagged: TaggedMessage): void {
    const { port, ...message } = checkedMessage(tagged);
    const index = this.blueprint.ports.findIndex(({ id }) => id === port || id.replace("i", "o") === port);
    if (index < 0) throw this.unknownPort(port);
    this.offer(message, index);
  }

  /** The new results in one list, by time and then by port. `isLast` says that input has ended. */
  takeTagged(isLast = false): TaggedMessage[] {
    const results: TaggedMessage[] = [];
    this.drain(isLast, (output, message) => {
      const port = `o${output + 1}`;
      // The port comes first, and wins over one that the message brought with it.
      results.push(Object.assign({ port }, message, { port }));
    });
    return results;
  }

  stats(): OperatorStats {
    this.core.tidy();
    return {
      ports: Object.fromEntries(
        this.core.accounts().map((accounts, port) => [this.blueprint.ports[port].id, accounts]),
      ),
      outputs: Object.fromEntries(this.counts.map((count, output) => [`o${output + 1}`, count])),
    };
  }

  serialize(): SerializedState {
    const { configuration, counts, isFinished, prefersBigint, table } = this;
    const numbers = new Map([[NO_MESSAGE, NO_MESSAGE]]);
    const messages: SerializedState["messages"] = [];
    this.core.tidy();
    const operator = this.core.save((message) => {
      if (!numbers.has(message))
        numbers.set(message, messages.push([String(ticksAt(table.times, message)), escape(table.get(message))]));
      return numbers.get(message) as number;
    });
    const origins = this.drifts.some(Boolean) && { driftOrigins: this.drifts.map((drift) => drift?.save() ?? null) };
    return stateOf({ ...origins, configuration, messages, operator, outputs: [...counts], prefersBigint, isFinished });
  }

  /** Replaces all state with what an operator of the same configuration serialized. */
  restore(state: SerializedState): this {
    checkState(state, this.configuration);
    const table = new MessageTable();
    const core = this.blueprint.build(table);
    const drifts = this.makeDrifts();
    try {
      drifts.forEach((drift, port) => drift?.load(state.driftOrigins?.[port] ?? undefined));
      const messages = state.messages.map(([time, entry]) =>
        table.add(unescape(entry) as Entry, this.time.setTicks(BigInt(time))),
      );
      core.load(savedOperatorOf(state), (number) => {
        if (number !== NO_MESSAGE && !(number - 1 in messages)) throw new RangeError(`it has no message ${number}`);
        return number === NO_MESSAGE ? number : messages[number - 1];
      });
      const counts = this.counts.map((_, output) => state.outputs[output]);
      if (!counts.every(Number.isInteger)) throw new RangeError("it lacks the count of an output");
      this.counts = counts;
    } catch (error) {
      throw new StateError(`the state is damaged: ${(error as Error).message}`);
    }
    Object.assign(this, { table, core, drifts, prefersBigint: state.prefersBigint, isFinished: state.isFinished });
    return this;
  }

  protected unknownPort(port: unknown): StreamopError {
    return new UnknownPortError(
      `${this.id} has no port ${String(port)}`,
      "Ports are numbered from 0, and named from 1.",
    );
  }

  protected offer(given: Message, port: number): void {
    const { alignment, by, ports } = this.blueprint;
    if (this.isFinished) throw new UsageError(`${this.id} has finished, and takes no more messages`);
    const message = { ...checkedMessage(given), value: checkedValue(given.value, ports[port].type, ports[port].id) };
    const [drift, shift] = [this.drifts[port], this.shifts[port]];
    const time = loadTime(this.time, given.time);
    drift?.take(time);
    if (shift) time.add(shift);
    const number = this.table.add(
      { message, isShifted: (drift ?? shift) !== undefined, key: by === undefined ? "" : keyOf(message, by) },
      time,
    );
    if (alignment.ports[port].duplicates === "error" && this.core.matcher.cursors[port].order.wouldRepeat(number)) {
      throw new DuplicateTimeError(`port ${ports[port].id} already has a message for the time ${given.time}`);
    }
    if (port === 0) this.prefersBigint = typeof given.time === "bigint";
    this.core.offer(port, number);
  }

  protected takeByPort(isLast: boolean): Message[][] {
    const results = this.counts.map((): Message[] => []);
    this.drain(isLast, (output, message) => results[output].push(message));
    return results;
  }

  private makeDrifts(): (Drift | undefined)[] {
    const { drifts, timeUnit } = this.blueprint;
    return drifts.map((rate) => (rate === 0n ? undefined : new Drift(rate, timeUnit)));
  }

  /** The time that a message is compared by, as it was given if that is the same. */
  private timeOf(number: number): Time {
    const { isShifted, message } = this.table.get(number);
    return isShifted ? this.computedTime(ticksAt(this.table.times, number)) : message.time;
  }

  private computedTime(ticks: bigint): Time {
    return timeOfTicks(ticks, this.prefersBigint);
  }

  /** Passes on the core's results, and empties the batch. */
  private emitBatch(emit: Emit): void {
    const { table } = this;
    const { results } = this.core;
    for (let result = 0, at = 0; result < results.count; result++) {
      const origin = results.origins[result];
      const instant = results.loadTime(result, table.times, this.time);
      const time = origin === NO_MESSAGE ? this.computedTime(instant.ticks) : this.timeOf(origin);
      for (let index = 0; index < results.width; index++) {
        const number = results.messages[at++];
        if (number === NO_MESSAGE) continue;
        const { isShifted, message } = table.get(number);
        const isOwnTime = !isShifted && instant.compareAt(table.times, number) === 0;
        const emitted = { ...message, time: isOwnTime ? message.time : time };
        if (this.blueprint.sourceTimes && index > 0) emitted.sourceTime = message.time;
        emit(results.outputs[result] + index, emitted);
      }
    }
    results.count = 0;
  }

  private drain(isLast: boolean, emit: Emit): void {
    const { core, table } = this;
    if (isLast || this.isFinished) this.runToEnd(emit);
    else this.runForNow(emit);
    if (!table.isCrowded) return;
    core.tidy();
    const saved = table.compact((move) => core.save(move), this.time);
    core.load(saved, (message) => message);
  }

  /** A limit that is met after some results is left for the next call, which meets it again, so that none is lost. */
  private runForNow(emit: Emit): void {
    const { core, counts } = this;
    let emitted = 0;
    const emitCounted: Emit = (output, message) => {
      emitted++;
      counts[output]++;
      emit(output, message);
    };
    try {
      while (core.step()) this.emitBatch(emitCounted);
    } catch (error) {
      if (!(error instanceof LimitError) || emitted + core.results.count === 0) throw error;
    }
    this.emitBatch(emitCounted);
  }

  /** There is no next call to leave a limit for, so the work is undone. */
  private runToEnd(emit: Emit): void {
    const { core } = this;
    const counts = [...this.counts];
    const saved = core.save((message) => message);
    core.ledgers.forEach((_, port) => {
      core.close(port);
    });
    try {
      for (let more = true; more;) {
        more = core.step();
        this.emitBatch((output, message) => {
          counts[output]++;
          emit(output, message);
        });
      }
    } catch (error) {
      this.core = this.blueprint.build(this.table);
      this.core.load(saved, (message) => message);
      throw error;
    }
    this.counts = counts;
    this.isFinished = true;
  }
}
