// The ends of one port's intervals, on the common clock. An end follows from its row alone, so none has to be saved.
import type { Problem } from "../../core/problem.js";
import { SchemaCache } from "../../core/rows/schemas.js";
import { Instant, ticksAt } from "../../core/time/instant.js";
import { placed, type Reading, type TimeSource } from "../../core/time/source.js";
import { timeTextOf } from "../../formats/time/problem.js";
import { joinTimeFields, readTimeText, type TimeSettings } from "../../formats/time/text.js";
import { endCellsOf, statedEndOf } from "../../inputs/intervals/end-fields.js";
import { readEnd } from "../../inputs/intervals/end-time.js";
import type { Check } from "../../inputs/ports/type-check.js";
import type { OperatorContext } from "../definition.js";
import type { Ends, PortRules } from "./cursor.js";
import { PlainEnds } from "./plain-ends.js";

/** In ticks. With it, a row that has no end is an instant. */
export interface Widening {
  before: bigint;
  after: bigint;
}

const NEVER = new Instant().set(Infinity, 0);

const REPEATED_HOUR: Problem = {
  cause: "the end lies in an hour that the zone repeats, so it is taken for the first such time after the start",
  fix: "An end that is written with its offset leaves no doubt.",
};

export class RowEnds implements Ends {
  private readonly input: number;
  private readonly cells: SchemaCache<number[]>;
  private readonly settings: TimeSettings;
  /** The ports whose records have shown an end. */
  private readonly seen: Set<string>;
  private readonly plain: PlainEnds | undefined;
  private readonly after: Instant;

  constructor(
    private readonly context: OperatorContext,
    private readonly port: number,
    private readonly widening?: Widening,
  ) {
    const { plan, ports, profiles, store } = context;
    this.input = ports[port].input;
    this.cells = new SchemaCache(store.schemas, (id) => endCellsOf(plan, store.schemas.get(id)));
    const { dateOrder = profiles[this.input].dateOrder, timePattern } = plan.inputs[this.input].read;
    this.settings = { dateOrder, timePattern };
    this.plain = PlainEnds.of(context, port, this.settings);
    this.after = Instant.of(widening?.after ?? 0n);
    const sample = context.samples[this.input];
    this.seen = context.findings.about("--end");
    if (sample && endCellsOf(plan, sample).length > 0) this.seen.add(ports[port].id);
  }

  /** Of a row that has passed the check, and whose time has since been moved back by `before`. */
  endOf(row: number): Instant {
    const plain = this.readPlain(row);
    if (plain) return plain.add(this.after);
    const end = (this.read(row, this.widening?.before ?? 0n) as bigint[]).at(0);
    return end === undefined ? NEVER : Instant.of(end).add(this.after);
  }

  readonly check: Check = (row) => {
    const isPlain = (this.readPlain(row)?.compareAt(this.context.store.arena.times, row) ?? -1) >= 0;
    const ends = isPlain ? [] : this.read(row, 0n);
    if (!Array.isArray(ends)) return ends;
    if (ends.length > 1) this.warn(row, REPEATED_HOUR);
    const { id } = this.context.ports[this.port];
    if (this.cellsOf(row).length > 0) this.seen.add(id);
    const isOptional = this.widening && statedEndOf(this.context.plan, this.input) === undefined;
    if (this.seen.has(id) || isOptional) return undefined;
    const meaning = this.widening ? "it is taken for an instant" : "it is taken never to end";
    this.warn(row, { cause: `the record has no field for its end, so ${meaning}`, fix: "Check the name in --end." });
    return undefined;
  };

  private readPlain(row: number): Instant | undefined {
    const cells = this.cellsOf(row);
    return cells.length === 1 ? this.plain?.read(row, cells[0]) : undefined;
  }

  /** The times that the end can mean. There are none if it never comes. */
  private read(row: number, movedBack: bigint): bigint[] | Problem {
    const { clock, drifts, plan, shifts, store } = this.context;
    const { settings } = this;
    const schema = store.schemas.of(row);
    const time = ticksAt(store.arena.times, row) + movedBack;
    const cells = this.cellsOf(row);
    if (cells.length === 0) return this.widening ? [time] : [];
    const texts = cells.map((cell) => schema.codec.textOf(row, cell).trim());
    if (texts.every((text, index) => text === "" || (cells.length > 1 && schema.timeCells.includes(cells[index]))))
      return [];
    const written = readTimeText(timeTextOf(row, schema, settings).trim(), settings);
    if (!written) return { cause: "cannot tell day from month in the start and the end", fix: "Give --date-order." };
    const source = this.sourceOf(written);
    const [factor, drift, shift] = [clock.factorOf(source), drifts[this.input], shifts[this.port]];
    const ends = readEnd(
      texts.length > 1 ? joinTimeFields(texts, settings) : texts[0],
      { written, ticks: (drift?.undoFor(row, time - shift) ?? time - shift) / factor },
      // A spread here would cost more than all the rest.
      { dateOrder: settings.dateOrder, timePattern: settings.timePattern, source, wrap: plan.inputs[this.input].wrap },
    );
    return Array.isArray(ends) ? ends.map((end) => (drift?.apply(end * factor) ?? end * factor) + shift) : ends;
  }

  /** A live input may have shown no time when the clock was set. */
  private sourceOf(written: Reading): TimeSource {
    const source = this.context.clock.sources[this.input];
    if (source.first) return source;
    const { date } = this.context.plan.inputs[this.input];
    return { ...source, first: placed(written, date), unit: written.lacks ? "s" : source.unit };
  }

  private cellsOf(row: number): number[] {
    return this.cells.get(this.context.store.arena.schemaIdOf(row));
  }

  private warn(row: number, problem: Problem): void {
    const { accounts, store } = this.context;
    accounts[this.input].warn(problem.cause, store.schemas.originOf(row), problem);
  }
}

/** What a port requires of its rows' ends, if they have any. */
export function endChecksOf({ ends }: PortRules): Check[] {
  return ends instanceof RowEnds ? [ends.check] : [];
}
