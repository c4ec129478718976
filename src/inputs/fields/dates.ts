// Reads the texts of an expression as an input's times are read, if they are dates that can mean only one thing.
import { dateOf, type DateReader } from "../../core/expressions/value.js";
import { Tag, type Vector } from "../../core/expressions/vector.js";
import type { Arena } from "../../core/rows/arena.js";
import { spellsTimeOfDay } from "../../core/time/pattern.js";
import type { Zone } from "../../core/time/zone.js";
import type { DateOrder } from "../../formats/dialect.js";
import { orderCodeOf, readTimeText } from "../../formats/time/text.js";
import type { InputPlan } from "../../plan/plan.js";

/** As in `3.10.12`, which may as well be a version, or have its year first. */
const SHORT_YEAR = /^\d\d?[./-]\d\d?[./-]\d\d$/;
const MOST_SHORT_YEAR_BYTES = 8;
/** As the least length of a date, it makes every time UNREAD. */
const UNREACHED_LENGTH = 2 ** 30;

export class FieldDates {
  readonly timePattern: string | undefined;
  private readonly dateOrder: DateOrder | undefined;
  private readonly zone: Zone | undefined;
  private patternAddress = 0;
  /** The wall times that have the offset which was last looked up. */
  private stretch = { from: 0, to: 0, offset: 0 };

  constructor(
    private readonly arena: Arena,
    { read, zone }: InputPlan,
    foundOrder: DateOrder | undefined,
  ) {
    this.timePattern = read.timePattern;
    this.dateOrder = read.dateOrder ?? foundOrder;
    this.zone = zone;
  }

  readonly read: DateReader = (text) => {
    const { dateOrder, timePattern, zone } = this;
    const stated = timePattern ? readTimeText(text, { timePattern }) : undefined;
    const reading = stated ?? (dateOrder || !SHORT_YEAR.test(text) ? readTimeText(text, { dateOrder }) : undefined);
    if (!reading || (reading.kind === "number" && !reading.lacks)) return undefined;
    const { abbreviation, kind, lacks, ticks } = reading;
    if (lacks) return dateOf(ticks, { isZoned: false, lacks });
    if (kind === "zoned") return dateOf(ticks, { isZoned: true, offset: reading.offset });
    const date = dateOf(ticks, { isZoned: zone !== undefined });
    if (!zone) return abbreviation ? undefined : date;
    const offset = abbreviation ? zone.offsetCalled(abbreviation, date.seconds) : this.offsetAt(date.seconds, zone);
    if (offset === undefined) return undefined;
    date.seconds -= offset;
    return date;
  };

  /** Makes DATE of the first entries that are TEXT and full dates. Other times become UNREAD. */
  readAll(vector: Vector, count: number): void {
    const { dateOrder, timePattern, zone } = this;
    const { address, details, tags } = vector;
    if (timePattern) {
      this.useSettings(true);
      this.arena.kernel.readDates(address, count, spellsTimeOfDay(timePattern) ? UNREACHED_LENGTH : 0);
    }
    this.useSettings(false);
    this.arena.kernel.readDates(address, count, dateOrder ? 0 : MOST_SHORT_YEAR_BYTES + 1);
    for (let index = 0; zone && index < count; index++) {
      const date = tags[index] === Tag.DATE ? details.dateAt(index) : undefined;
      if (!date || date.isZoned) continue;
      date.seconds -= this.offsetAt(date.seconds, zone);
      date.isZoned = true;
      date.offset = undefined;
      details.correctDate(index, date);
    }
  }

  /** Has the kernel read dates by the pattern, if there is one and it is wanted. */
  useSettings(wantsPattern: boolean): void {
    const { arena, dateOrder, timePattern } = this;
    if (wantsPattern && timePattern) {
      this.patternAddress ||= arena.store(Buffer.from(timePattern)).start;
      arena.kernel.useTimeSettings(this.patternAddress, 0);
    } else arena.kernel.useTimeSettings(0, orderCodeOf(dateOrder));
  }

  private offsetAt(wall: number, zone: Zone): number {
    if (wall >= this.stretch.from && wall < this.stretch.to) return this.stretch.offset;
    const instant = zone.instantAt(wall);
    const [from, to] = zone.plainStretchAt(instant);
    this.stretch = { from, to, offset: zone.periodAt(instant).offset };
    return wall - instant;
  }
}
