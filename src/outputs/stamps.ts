// Which time each message of a set is written with.
import { NO_MESSAGE } from "../core/messages/messages.js";
import { memory } from "../core/rows/arena.js";
import { Instant } from "../core/time/instant.js";
import type { Spelling } from "../core/time/spelling.js";
import type { Syntax } from "../formats/text/program.js";
import type { Matcher } from "../operators/align/matcher.js";
import { Stamp } from "./stamp.js";
import type { WriterContext } from "./writer.js";

/** The row's own cells, the output time, the row's own spelling where it has the output time, or the row's own time. */
export const Stamping = { NONE: 0, OUTPUT: 1, OWN_IF_EQUAL: 2, SOURCE: 3 } as const;
export type Stamping = (typeof Stamping)[keyof typeof Stamping];

export class JoinStamps {
  private readonly time = new Instant();
  private readonly output: Stamp;
  private readonly own: Stamp;
  private readonly spelling: Spelling;
  /** What takes each port's shift off again. */
  private readonly unshifts: Instant[];
  /** Whether the output times are the lead's. */
  private readonly followsLead: boolean;
  /** For each input, whether its times read the same as the lead's would. */
  private readonly readsLikeLead: boolean[];
  /** The start and end of each set's output time, once a port has needed it. */
  private readonly spelt: Uint32Array;

  constructor(
    private readonly context: WriterContext,
    private readonly matcher: Matcher,
  ) {
    const { clock, plan, shifts, store, mapper } = context;
    this.output = new Stamp(store, plan);
    this.spelt = new Uint32Array(matcher.sets.capacity * 2);
    this.own = new Stamp(store, plan);
    this.spelling = clock.spelling(plan.options.outputTime);
    this.unshifts = shifts.map((shift) => Instant.of(-shift));
    this.followsLead = !matcher.alignment.every && matcher.alignment.how !== "outer";
    this.readsLikeLead = plan.inputs.map(
      (_, input) =>
        clock.readsLikeLead(input) &&
        mapper.mapping.ports.every((port, index) => port.input !== input || shifts[index] === 0n),
    );
  }

  /** Whether a port's messages can have other times than the output's. */
  isMatched(port: number): boolean {
    return port > 0 || !this.followsLead;
  }

  ownStamping(port: number): Stamping {
    const { plan, shifts, mapper } = this.context;
    if (plan.options.outputTime || this.matcher.alignment.every || shifts[port] !== 0n) return Stamping.OUTPUT;
    if (this.matcher.alignment.ports[port].match === "exact") return Stamping.NONE;
    return this.readsLikeLead[mapper.mapping.ports[port].input] ? Stamping.OWN_IF_EQUAL : Stamping.OUTPUT;
  }

  wideStamping(port: number, { delimiter }: Syntax): Stamping {
    const { plan, mapper } = this.context;
    if (port > 0) return plan.options.sourceTimes ? Stamping.SOURCE : Stamping.NONE;
    const fits = delimiter !== undefined || mapper.mapping.ports[0].template.timeCells.length === 1;
    return this.followsLead && fits ? this.ownStamping(0) : Stamping.OUTPUT;
  }

  /** To be called for each batch. */
  forget(count: number): void {
    this.spelt.fill(0, 0, count * 2);
  }

  /** The result lasts until the next call. */
  stampFor(stamping: Stamping, set: number, port: number, row: number): Stamp | undefined {
    if (stamping === Stamping.NONE || (row === NO_MESSAGE && (port > 0 || stamping === Stamping.SOURCE)))
      return undefined;
    if (stamping === Stamping.SOURCE) return this.sourceStamp(port, row);
    const mayBeEqual = stamping === Stamping.OWN_IF_EQUAL && row !== NO_MESSAGE;
    if (mayBeEqual && this.matcher.loadTimeOf(set, this.time).compareAt(memory.times, row) === 0)
      return this.own.copy(row);
    const { output, spelt } = this;
    if (spelt[set * 2] === 0) {
      this.spellOutput(set);
      spelt[set * 2] = output.start;
      spelt[set * 2 + 1] = output.end;
    }
    output.start = spelt[set * 2];
    output.end = spelt[set * 2 + 1];
    return output;
  }

  private sourceStamp(port: number, row: number): Stamp {
    if (!this.context.plan.options.outputTime) return this.own.copy(row);
    return this.own.spell(this.time.load(memory.times, row).add(this.unshifts[port]), this.spelling);
  }

  private spellOutput(set: number): void {
    const { plan, shifts, store } = this.context;
    const origin = this.matcher.sets.origins[set];
    const isAsWritten =
      origin !== NO_MESSAGE &&
      !plan.options.outputTime &&
      (this.followsLead ? shifts[0] === 0n : this.readsLikeLead[store.schemas.of(origin).spec.input]);
    if (isAsWritten) this.output.copy(origin);
    else this.output.spell(this.matcher.loadTimeOf(set, this.time), this.spelling);
  }
}
