// Turns rows into messages. Their values are spelt by the JSON sink, so cells get the types that the command gives them.
import { PortType } from "../../core/messages/port-type.js";
import type { Problem } from "../../core/problem.js";
import { without } from "../../core/rows/fields.js";
import { JOB_BYTES } from "../../core/rows/layout.js";
import type { Block } from "../../core/rows/memory.js";
import type { Schema } from "../../core/rows/schema.js";
import { SchemaCache } from "../../core/rows/schemas.js";
import type { RowStore } from "../../core/rows/store.js";
import type { Clock } from "../../core/time/clock.js";
import { TIME_UNITS, type TimeUnit } from "../../core/time/duration.js";
import { ticksAt } from "../../core/time/instant.js";
import { formatTicks, parseDecimal } from "../../core/time/ticks.js";
import type { Sink } from "../../formats/sink.js";
import { SINK_FORMATS } from "../../formats/sinks.js";
import { timeTextOf } from "../../formats/time/problem.js";
import type { Consumer } from "../../inputs/ingester.js";
import { membersOf } from "../../outputs/layouts/parts.js";
import type { Message, Time } from "../message.js";
import type { DataRecord } from "./terms.js";
import { exactNumberOf, JsonLines, parseRecord } from "./values.js";

export interface TimeRules {
  clock: Clock;
  /** Whether the times on the clock are those that the file has. */
  isAsWritten: boolean;
  /** By default numbers keep their own, and dates are in nanoseconds. */
  unit: TimeUnit | undefined;
}

const TOO_FINE: Problem = {
  cause: "the time has more digits than a number can hold",
  fix: 'The option outputTime: "ns" gives it as a bigint. If it is no epoch time, state its timeUnit too.',
};

export class MessageMaker implements Consumer {
  private readonly lines = new JsonLines();
  private readonly sink: Sink;
  private readonly parts: SchemaCache<Block>;
  private readonly unit: TimeUnit | undefined;
  /** How many digits of a count of ticks lie after the point. */
  private readonly places: number;
  private readonly rows: number[] = [];
  private readonly times: Time[] = [];

  constructor(
    private readonly store: RowStore,
    private readonly rules: TimeRules,
  ) {
    const { clock } = rules;
    const { arena, schemas } = store;
    const unit = (this.unit = rules.unit ?? (clock.lead.first?.kind === "number" ? undefined : "ns"));
    this.places = unit ? 9 + 3 * (TIME_UNITS.indexOf(clock.knownUnit("outputTime")) - TIME_UNITS.indexOf(unit)) : 9;
    this.sink = SINK_FORMATS.ndjson.open(this.lines, { store, guardsFormulas: false, onFormula: () => undefined });
    this.parts = new SchemaCache(
      schemas,
      (id) => this.prepare(schemas.get(id)),
      (block) => {
        arena.free(block);
      },
    );
  }

  accept(row: number): Problem | undefined {
    const time = this.timeOf(row);
    if (typeof time === "string") return TOO_FINE;
    this.rows.push(row);
    this.times.push(time);
    return undefined;
  }

  isUnwanted(): boolean {
    return false;
  }

  /** The messages of the rows that have been accepted since the last call, which must still be in the store. */
  take(): Message<DataRecord>[] {
    const { arena } = this.store;
    const rows = this.rows.splice(0);
    const times = this.times.splice(0);
    if (rows.length === 0) return [];
    const jobs = arena.allocateZeroed(rows.length * JOB_BYTES);
    rows.forEach((row, index) => {
      const part = this.parts.get(arena.schemaIdOf(row));
      arena.words.set([part.start, row * 8], (jobs.start + index * JOB_BYTES) / 4);
    });
    this.sink.write(jobs.start, jobs.start + rows.length * JOB_BYTES);
    arena.free(jobs);
    return this.lines.take().map((line, index) => ({ time: times[index], value: parseRecord(line) }));
  }

  private prepare(schema: Schema): Block {
    const members = membersOf(without(schema.fields, schema.timeCells), schema.isFixed);
    return this.sink.prepare({ begins: true, ends: true, schema, cells: [], members, typeOf: () => PortType.ANY });
  }

  /** A text if neither a number nor a bigint holds it. */
  private timeOf(row: number): Time | string {
    const { arena, schemas } = this.store;
    // Ticks have nine places, and a time as it is written may have more.
    const text = this.rules.isAsWritten && !this.unit ? timeTextOf(row, schemas.of(row)) : "";
    const written = parseDecimal(text) ? exactNumberOf(text) : text;
    if (typeof written !== "string") return written;
    const time = exactNumberOf(formatTicks(ticksAt(arena.times, row), this.places));
    return this.unit === "ns" && Number.isInteger(time) ? BigInt(time) : time;
  }
}
