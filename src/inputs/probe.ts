// Reads ahead in an input until all that must be known before the run starts is known.
import { UsageError } from "../core/errors.js";
import type { Arena } from "../core/rows/arena.js";
import type { SchemaSpec } from "../core/rows/schema.js";
import { RowStore } from "../core/rows/store.js";
import { ticksAt } from "../core/time/instant.js";
import { compareTicks, TICKS_PER_UNIT } from "../core/time/ticks.js";
import { WallClock } from "../core/time/wall-clock.js";
import type { Zone } from "../core/time/zone.js";
import { quoted } from "../core/words.js";
import type { DateOrder, Dialect, ReadOptions } from "../formats/dialect.js";
import type { PartReading } from "../formats/recordings/recording.js";
import type { Source } from "../formats/source.js";
import { TextSource } from "../formats/text/source.js";
import { DATE_ORDER_FIX, timeTextOf } from "../formats/time/problem.js";
import type { Chunk } from "../io/chunks.js";
import * as layout from "../core/rows/layout.js";

/** Plain JSON. */
export interface Profile {
  dialect?: Dialect;
  /** The first record, or a table's header. */
  sample?: SchemaSpec;
  firstTime?: string;
  dateOrder?: DateOrder;
  newestFirst?: boolean;
  /** It was taken before the input had shown a row. */
  isProvisional?: boolean;
  /** A cell of the first row that may have a decimal comma, although commas are the delimiter. */
  commaCell?: string;
  /** The times that were looked at are all numbers like 2024031409. */
  spellsHours?: boolean;
}

const ROWS_FOR_ORDER = 1000;
const HOURS = /^(19|20)\d\d(0[1-9]|1[0-2])(0[1-9]|[12]\d|3[01])([01]\d|2[0-4])$/;
const LEAST_FALLS = 2;
const BUDGET = 1 << 15;

export class Probe {
  isDone = false;
  readonly profile: Profile = {};
  private readonly store: RowStore;
  private source: Source | undefined;
  private isRegular = false;
  private ambiguous: { file: string; line: number; text: string; matters: boolean } | undefined;
  /** In a newest-first file, the hour that a zone repeats looks like a rise until it is read with this. */
  private fallingClock: WallClock | undefined;
  private previous = 0n;
  private rows = 0;
  private falls = 0;
  private hasLearnt = false;
  private timesSeen = 0;

  constructor(
    private readonly arena: Arena,
    private readonly input: number,
    private readonly options: ReadOptions,
    private readonly settings: {
      pauses: boolean;
      checksOrder: boolean;
      zone?: Zone;
      readings: readonly (PartReading | undefined)[];
    },
  ) {
    this.store = new RowStore(arena, BUDGET);
  }

  /** Leaves the chunk as it is. */
  feed(chunk: Chunk): void {
    if (chunk.kind === "start") {
      const earlier = this.source?.dialect;
      const { store } = this;
      const options = { ...this.options, ...this.settings.readings[chunk.index ?? -1] };
      const origin = { input: this.input, file: chunk.label };
      this.source?.dispose();
      this.source = new TextSource({ store, options, origin, earlier: earlier?.time.length ? earlier : undefined });
      this.isRegular = chunk.isRegular;
    } else if (chunk.kind === "bytes") this.source?.push?.(Buffer.from(chunk.bytes));
    else if (chunk.kind !== "end") return;
    else if (chunk.isCut) this.source?.stopWaiting?.();
    else if (!(chunk.isLast && this.isRegular && this.settings.pauses)) this.source?.end?.();
    this.read(true);
    if (chunk.kind === "end" && chunk.isLast && !this.settings.pauses && !this.isDone && !chunk.isCut) this.conclude();
  }

  /** Why the profile is still open, if the user could settle it. */
  obstacle(): UsageError | undefined {
    const { file, line, text } = this.ambiguous ?? {};
    return text === undefined
      ? undefined
      : new UsageError(`${file}:${line}: cannot tell day from month in ${quoted(text)}`, DATE_ORDER_FIX);
  }

  /** As much as can be told of an input that has not shown a whole row, as if it had ended. It uses the probe up. */
  guess(): Profile {
    const obstacle = this.obstacle();
    if (obstacle) throw obstacle;
    try {
      this.source?.end?.();
      this.read(false);
    } catch (error) {
      if (!(error instanceof UsageError)) throw error;
    }
    this.finish();
    return { ...this.profile, isProvisional: this.profile.firstTime === undefined };
  }

  dispose(): void {
    this.source?.dispose();
    this.source = undefined;
    this.store.dispose();
  }

  private conclude(): void {
    if (this.ambiguous?.matters) throw this.obstacle() as UsageError;
    if (this.ambiguous) this.profile.dateOrder = "dmy";
    this.finish();
  }

  private finish(): void {
    this.profile.newestFirst = this.falls >= LEAST_FALLS;
    this.isDone = true;
    this.source?.dispose();
    this.source = undefined;
  }

  private read(trustsLastLine: boolean): void {
    const { source, profile, store } = this;
    let isKnown = false;
    for (let batch; source && !isKnown && (batch = source.read(BUDGET));) {
      for (const row of batch.rows) {
        if (!trustsLastLine && this.arena.statusOf(row) & layout.UNFINISHED) continue;
        if (!this.hasLearnt) this.hasLearnt = this.learnFrom(row, source);
        if (this.timesSeen === 0 || profile.spellsHours) this.checkHours(row);
      }
      // A live input is judged by the rows that have come.
      isKnown =
        this.hasLearnt && !(profile.spellsHours && this.settings.checksOrder && this.timesSeen < ROWS_FOR_ORDER);
      store.clear();
    }
    store.clear();
    const header = source?.schema;
    if (!profile.sample && header?.cells !== 0)
      Object.assign(profile, { dialect: source?.dialect, sample: header?.spec });
    if (isKnown) this.finish();
  }

  private checkHours(row: number): void {
    if ((this.arena.statusOf(row) & layout.KIND_MASK) !== layout.NUMBER || this.timesSeen === ROWS_FOR_ORDER) return;
    this.timesSeen++;
    this.profile.spellsHours = HOURS.test(timeTextOf(row, this.store.schemas.of(row))) || undefined;
  }

  /** Returns whether there is no more to learn. */
  private learnFrom(row: number, source: Source): boolean {
    const { profile } = this;
    const status = this.arena.statusOf(row);
    const kind = status & layout.KIND_MASK;
    if (kind >= layout.NO_TIME && kind !== layout.AMBIGUOUS_DATE) {
      // The run will stop at this row, so there is no use in waiting for another.
      return (
        profile.firstTime === undefined &&
        !this.options.skipsBadRows &&
        (kind === layout.TOO_LONG || source.judge(row).kind === "bad")
      );
    }
    const schema = this.store.schemas.of(row);
    if (profile.firstTime === undefined) {
      const cells = source.decimal === "." && !this.options.decimal ? this.arena.spellingsOf(row, schema.cells) : [];
      const commaCell = cells.some((cell) => /^-?\d*\.\d+$/.test(cell))
        ? undefined
        : cells.find((cell) => /^"-?\d+,(\d\d?|\d{4,})"$/.test(cell));
      Object.assign(profile, {
        dialect: source.dialect,
        sample: schema.spec,
        firstTime: timeTextOf(row, schema, this.options),
        commaCell,
      });
    }
    if (status & (layout.DAY_FIRST | layout.MONTH_FIRST)) {
      profile.dateOrder = status & layout.DAY_FIRST ? "dmy" : "mdy";
      return true;
    }
    if (kind === layout.AMBIGUOUS_DATE && !this.ambiguous?.matters) {
      const matters = !(status & layout.EITHER_FIRST);
      if (matters || !this.ambiguous)
        this.ambiguous = {
          file: schema.spec.file,
          line: this.arena.lineOf(row),
          text: timeTextOf(row, schema, this.options),
          matters,
        };
    }
    return !this.ambiguous && (!this.settings.checksOrder || this.settlesOrder(row));
  }

  private settlesOrder(row: number): boolean {
    const written = ticksAt(this.arena.times, row);
    const isLocal = (this.arena.statusOf(row) & layout.KIND_MASK) === layout.LOCAL_DATE;
    const wall = Number(written) / 1e9;
    const { zone } = this.settings;
    // A file that begins within that hour could be read either way, and is taken as written.
    if (this.rows === 0 && isLocal && zone?.offsetsAt(Math.floor(wall)).length === 1) {
      this.fallingClock = new WallClock(zone, true);
    }
    const offset = (isLocal && this.fallingClock?.offsetAt(wall)) || 0;
    const time = written - BigInt(offset) * TICKS_PER_UNIT;
    const change = this.rows++ === 0 ? 0 : compareTicks(time, this.previous);
    this.previous = time;
    if (change !== 0) this.falls = change > 0 ? 0 : this.falls + 1;
    return change > 0 || this.rows === ROWS_FOR_ORDER;
  }
}
