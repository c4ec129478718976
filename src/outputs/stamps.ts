// Which time each message of a result is written with.
import { NO_MESSAGE } from "../core/messages/messages.js";
import type { Results } from "../core/messages/results.js";
import type { RowStore } from "../core/rows/store.js";
import type { Clock } from "../core/time/clock.js";
import { Instant } from "../core/time/instant.js";
import type { Spelling } from "../core/time/spelling.js";
import type { InputDrift } from "../inputs/time/drift.js";
import type { Plan } from "../plan/plan.js";
import { isMoved, type OutputDescription, type OutputPort } from "./description.js";
import { Stamp } from "./stamp.js";

/** The row's own cells, the result's time, the row's own spelling where it has that time, or the row's own time. */
export const Stamping = { NONE: 0, RESULT: 1, OWN_IF_EQUAL: 2, SOURCE: 3 } as const;
export type Stamping = (typeof Stamping)[keyof typeof Stamping];

export interface StampContext {
  plan: Plan;
  store: RowStore;
  clock: Clock;
  drifts?: readonly (InputDrift | undefined)[];
  /** Whether every time is written anew, as it is for `--output-time`. */
  respellsAll: boolean;
}

/** Whether an input's times can be copied as they are spelt. */
export function keepsSpelling(clock: Clock, description: OutputDescription, input: number): boolean {
  const isShifted = description.ports.some((port) => port.input === input && isMoved(port));
  return (description.keepsSpelling?.[input] ?? clock.readsLikeLead(input)) && !isShifted;
}

export class Stamps {
  private readonly time = new Instant();
  private readonly result: Stamp;
  private readonly own: Stamp;
  private readonly spelling: Spelling;
  /** By input. */
  private readonly keepsSpelling: boolean[];
  /** The result whose time has been spelt, once a message has needed it. */
  private spelt = -1;

  constructor(
    private readonly context: StampContext,
    private readonly description: OutputDescription,
  ) {
    const { clock, plan, store } = context;
    this.result = new Stamp(store, plan);
    this.own = new Stamp(store, plan);
    this.spelling = clock.spelling(plan.options.outputTime);
    this.keepsSpelling = plan.inputs.map((_, input) => keepsSpelling(clock, description, input));
  }

  /** In a record of its own. */
  stampingOf(port: OutputPort): Stamping {
    const { input, time } = port;
    if (this.context.respellsAll) return Stamping.RESULT;
    if (time === "final") return Stamping.NONE;
    if (this.description.times === "computed" || isMoved(port) || time === "respelt") return Stamping.RESULT;
    if (time === "same") return Stamping.NONE;
    return this.keepsSpelling[input] ? Stamping.OWN_IF_EQUAL : Stamping.RESULT;
  }

  /** A wide record has the result's time once, with the first output. */
  wideStampingOf(output: number, isFlat: boolean): Stamping {
    const { ports, sourceTimes, times } = this.description;
    if (output > 0) return sourceTimes ? Stamping.SOURCE : Stamping.NONE;
    const fits = isFlat || ports[0].template.timeCells.length === 1;
    return times === "first" && fits ? this.stampingOf(ports[0]) : Stamping.RESULT;
  }

  /** To be called for each batch. */
  forget(): void {
    this.spelt = -1;
  }

  /** The stamp lasts until the next call. */
  stampFor(stamping: Stamping, results: Results, result: number, port: OutputPort, row: number): Stamp | undefined {
    const { times } = this.context.store.arena;
    if (stamping === Stamping.SOURCE) return row === NO_MESSAGE ? undefined : this.sourceStamp(port, row);
    const mayBeEqual = stamping === Stamping.OWN_IF_EQUAL && row !== NO_MESSAGE;
    if (mayBeEqual && results.loadTime(result, times, this.time).compareAt(times, row) === 0) return this.own.copy(row);
    if (this.spelt === result) return this.result;
    this.spelt = result;
    const origin = results.origins[result];
    return this.isAsWritten(origin)
      ? this.result.copy(origin)
      : this.result.spell(results.loadTime(result, times, this.time), this.spelling);
  }

  private sourceStamp({ input, shift }: OutputPort, row: number): Stamp {
    if (!this.context.plan.options.outputTime) return this.own.copy(row);
    const time = this.time.load(this.context.store.arena.times, row);
    const drift = this.context.drifts?.[input];
    if (shift !== 0n) time.add(Instant.of(-shift));
    return this.own.spell(drift ? time.setTicks(drift.undoFor(row, time.ticks)) : time, this.spelling);
  }

  private isAsWritten(origin: number): boolean {
    const { ports, times } = this.description;
    if (origin === NO_MESSAGE || this.context.respellsAll) return false;
    return times === "first"
      ? !isMoved(ports[0])
      : this.keepsSpelling[this.context.store.schemas.of(origin).spec.input];
  }
}
