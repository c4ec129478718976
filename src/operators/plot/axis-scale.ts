// From exact times to the doubles of a figure's time axis.
import { leavesOf } from "../../core/rows/fields.js";
import { Instant, signOf } from "../../core/time/instant.js";
import { epochUnitOf } from "../../core/time/source.js";
import type { Spelling } from "../../core/time/spelling.js";
import { floorDivide } from "../../core/time/ticks.js";
import type { Interval, TimeAxis } from "../../outputs/figure/figure.js";
import type { OperatorContext } from "../definition.js";

const DAY = 86_400;
/** A date lies at most this many seconds from 1970. */
const DATE_LIMIT = 8e12;

export class AxisScale {
  readonly extent: Interval = { from: Infinity, to: -Infinity };
  /** The first row's time, rounded down to a whole unit. */
  private origin: Instant | undefined = undefined;
  private spelling: Spelling = { places: 0 };
  private ticksInUnit = 1;

  constructor(private readonly context: OperatorContext) {}

  timeOf(times: Float64Array, row: number): number {
    const { extent } = this;
    const { high, low } = this.origin ?? this.begin(new Instant().load(times, row));
    const time = signOf(times[row] - high, times[row + 1] - low) / this.ticksInUnit;
    if (time < extent.from) extent.from = time;
    if (time > extent.to) extent.to = time;
    return time;
  }

  axis(): TimeAxis {
    const { clock, ports } = this.context;
    const { offsetAt, places } = this.spelling;
    const origin = (this.origin?.ticks ?? 0n) / 10n ** BigInt(places);
    const { fields, timeCells } = ports[clock.sources.indexOf(clock.lead)].template;
    const name = leavesOf(fields).find(({ cell }) => timeCells.length === 1 && cell === timeCells[0])?.path ?? "time";
    const lacks = clock.lead.first?.lacks;
    const isDated = offsetAt ?? lacks;
    if (!isDated || [this.extent.from, this.extent.to].some((time) => Math.abs(Number(origin) + time) > DATE_LIMIT)) {
      const unit = isDated ? "s" : clock.ownUnitOf(clock.lead);
      return { label: unit && !name.includes(unit + ")") ? `${name} (${unit})` : name, origin: String(origin) };
    }
    const offsets = offsetsIn(this.extent, (time) => offsetAt?.(Number(origin) + time) ?? 0);
    const zone = offsets.length > 1 ? clock.lead.zone?.name : offsetAt?.(0) !== undefined && zoneOf(offsets[0][1]);
    const title = clock.lead.first?.kind === "number" ? "time" : name;
    return { label: zone ? `${title} (${zone})` : title, origin: String(origin), dates: { lacks, offsets } };
  }

  /** Numbers that count from 1970 are shown as dates. */
  private begin(first: Instant): Instant {
    const { clock } = this.context;
    const isEpoch =
      clock.lead.first?.kind === "number" &&
      clock.sources.every((source) => !source.first || clock.ownUnitOf(source)) &&
      clock.unit !== undefined &&
      epochUnitOf(first.ticks) === clock.unit;
    this.spelling = clock.spelling(isEpoch ? "iso" : undefined);
    const unit = 10n ** BigInt(this.spelling.places);
    this.ticksInUnit = Number(unit);
    return (this.origin = Instant.of(floorDivide(first.ticks, unit) * unit));
  }
}

function offsetsIn({ from, to }: Interval, offsetAt: (time: number) => number): [time: number, seconds: number][] {
  const offsets: [number, number][] = [[Math.floor(from), offsetAt(Math.floor(from))]];
  const step = Math.max(DAY, Math.ceil((to - from) / 10_000));
  for (let day = Math.floor(from); day < to; day += step) {
    const [, known] = offsets[offsets.length - 1];
    let [before, after] = [day, Math.min(day + step, Math.ceil(to))];
    if (offsetAt(after) === known) continue;
    while (after - before > 1) {
      const middle = Math.floor((before + after) / 2);
      if (offsetAt(middle) === known) before = middle;
      else after = middle;
    }
    offsets.push([after, offsetAt(after)]);
  }
  return offsets;
}

function zoneOf(offset: number): string {
  const clock = new Date(Math.abs(offset) * 1000).toISOString().slice(11, 16);
  return offset === 0 ? "UTC" : `UTC${offset < 0 ? "-" : "+"}${clock}`;
}
