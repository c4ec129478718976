// Why a port's rows are late, as far as they show it, and the remedy that fits the cause.
import type { Schemas } from "../../core/rows/schemas.js";
import type { Clock } from "../../core/time/clock.js";
import { ticksAt } from "../../core/time/instant.js";
import type { Reading } from "../../core/time/source.js";
import { shellWord } from "../../core/words.js";
import { timeTextOf } from "../../formats/time/problem.js";
import { readTimeText } from "../../formats/time/text.js";
import { type Labelling, optionFor } from "../../inputs/ports/labels.js";
import { roundUp } from "../../operators/align/advice.js";
import { acceptsSort } from "../../plan/conflicts.js";
import { isGiven } from "../../plan/declare.js";
import type { Plan } from "../../plan/plan.js";
import { wrapOfFall } from "./wrap.js";

export interface LatenessContext extends Labelling {
  clock: Clock;
  schemas: Schemas;
  canGoBack: boolean;
  /** Whether the state has noted this time as one that may be wild. */
  isLeap: (port: number, time: bigint) => boolean;
}

/** The rows that one newer row has made late. */
interface Flood {
  newest: bigint;
  first: bigint;
  firstLine: number;
  rows: number;
}

/** A time is wild if the rows after it would need this many of their own steps to catch up. */
export const WILD_STEPS = 100;

/** For rows that are in order, but came after the wait for them had been ended. */
export function impatienceFix({ options }: Plan): string {
  const limits = [options.idleTimeout && "--idle-timeout", options.maxWait && "--max-wait"].filter(Boolean);
  return `A longer ${limits.join(" or ") || "--idle-timeout or --max-wait"} waits for such rows.`;
}

export class Lateness {
  /** The furthest that a row was behind the newest, in ticks. */
  private most = 0n;
  private wrap: bigint | undefined;
  private wild: { distance: bigint; where: string } | undefined;
  private flood: Flood | undefined;

  constructor(
    private readonly context: LatenessContext,
    private readonly port: number,
  ) {}

  get cause(): "wrap" | "wild" | "disorder" {
    return this.wrap ? "wrap" : this.wild ? "wild" : "disorder";
  }

  /** `rival` is the newer row that made this one late. */
  observe(row: number, rival: number): void {
    if (this.wrap) return;
    const [time, newest] = [
      ticksAt(this.context.schemas.arena.times, row),
      ticksAt(this.context.schemas.arena.times, rival),
    ];
    if (newest - time > this.most) {
      this.most = newest - time;
      this.wrap = this.wrapBetween(rival, row);
    }
    if (this.flood?.newest !== newest)
      this.flood = { newest, first: time, firstLine: this.context.schemas.arena.lineOf(row), rows: 0 };
    const rows = ++this.flood.rows;
    const isDue = rows > 1 && (rows & (rows - 1)) === 0;
    if (
      this.wild ||
      !(isDue ? this.followsWildTime(this.flood, row, time) : rows === 1 && this.undoesLeap(time, newest))
    )
      return;
    const { file, line } = this.context.schemas.originOf(rival);
    this.wild = { distance: newest - this.flood.first, where: `${file}:${line}` };
  }

  /** `mayBeEndless` is for an input that --sort might wait on for ever. */
  remedy(mayBeEndless: boolean): string {
    const { context, most, port, wild, wrap } = this;
    const { clock, plan, ports } = context;
    if (wrap) {
      const value = plan.inputs.length > 1 ? `${plan.inputs[ports[port].input].name}=${wrap}` : String(wrap);
      return `The times look like a counter that wraps. If they are, --wrap ${shellWord(value)} keeps them rising.`;
    }
    if (wild) {
      const option = optionFor(context, port, "maxJump", clock.spellDuration(roundUp(wild.distance / 2n)));
      const start = `The time at ${wild.where} looks wild. If it is, ${option} drops that one row instead`;
      if (plan.options.state === undefined || plan.options.finish) return `${start}.`;
      return context.canGoBack
        ? `${start}: the next run that has it goes back to before that row.`
        : `${start}. This state is past it, so end it with --finish, and go on with that option and --append.`;
    }
    if (most === 0n) return impatienceFix(plan);
    const wait = `${optionFor(context, port, "lateness", clock.spellDuration(roundUp(most)))} or more puts it back in order`;
    if (!acceptsSort(plan.options) || isGiven(plan.options.lateness)) return `${wait}.`;
    return `${wait}, and ${mayBeEndless ? "if the input has an end, " : ""}--sort puts all rows in order.`;
  }

  private wrapBetween(rival: number, row: number): bigint | undefined {
    const { clock, plan, ports } = this.context;
    const { input } = ports[this.port];
    if (plan.inputs[input].wrap || clock.sources[input].first?.kind !== "number") return undefined;
    // Most falls are too small to be worth reading the times again.
    if (this.most < clock.factorOf(clock.sources[input]) << 45n) return undefined;
    if (timeTextOf(row, this.context.schemas.of(row)).includes(":")) return undefined;
    const [from, to] = [this.asWritten(rival), this.asWritten(row)];
    return from && to && wrapOfFall(from.ticks, to.ticks);
  }

  /** After a wild time the rows go on where the input was. After a restart they begin anew. */
  private followsWildTime({ first, firstLine, newest }: Flood, row: number, time: bigint): boolean {
    const { clock, ports } = this.context;
    const source = clock.sources[ports[this.port].input];
    const stepOfLine = Number(time - first) / (this.context.schemas.arena.lineOf(row) - firstLine);
    if (!(stepOfLine > 0 && Number(newest - time) >= stepOfLine * WILD_STEPS)) return false;
    const reading = this.asWritten(row);
    if (!reading || !source.first) return false;
    const before = Number((reading.ticks - source.first.ticks) * clock.factorOf(source) - (time - first));
    return before > 0 && before >= (stepOfLine * (firstLine - 3)) / 2;
  }

  /** A run may have only one late row to go by. It must lie nearer to the input's start than to the leap. */
  private undoesLeap(time: bigint, newest: bigint): boolean {
    const { clock, isLeap, ports } = this.context;
    if (!isLeap(this.port, newest)) return false;
    const source = clock.sources[ports[this.port].input];
    const span = time - (source.first?.ticks ?? time) * clock.factorOf(source);
    return span > 0n && newest - time > span;
  }

  private asWritten(row: number): Reading | undefined {
    const { plan, ports, schemas } = this.context;
    const { read } = plan.inputs[ports[this.port].input];
    return readTimeText(timeTextOf(row, schemas.of(row), read), read);
  }
}
