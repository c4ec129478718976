// One call that carries: each key's latest value and each slot's accumulator, as doubles where they fit. Objects would lie all
// over memory, and to fetch them costs more than the work.
import { lengthened } from "../../../core/doubles.js";
import type { Scalar } from "../../../core/expressions/scalar.js";
import { Tag, type Vector } from "../../../core/expressions/vector.js";
import { Instant } from "../../../core/time/instant.js";
import {
  type AggregateContext,
  type CarryingAccumulator,
  Latest,
  PACKED_DOUBLES,
  type WindowSpan,
} from "../aggregates/definition.js";
import { AGGREGATES } from "../aggregates/index.js";
import type { BulkParts } from "../bulk/parts.js";

/** One more than the tag, or 0 where the key's own `Latest` holds. Then come the number and the time. */
const LATEST_DOUBLES = 4;
/** 1 if the accumulator is packed after this, or 0 if it is an object. */
const SLOT_DOUBLES = 1 + PACKED_DOUBLES;

export class CarriedCall {
  private latests = new Float64Array(0);
  private states = new Float64Array(0);
  private readonly objects: (CarryingAccumulator | undefined)[] = [];
  /** What stands for any that is packed. */
  private readonly latest = new Latest();
  private accumulator: CarryingAccumulator;
  private readonly time = new Instant();
  /** All accumulators share it. */
  private readonly context: AggregateContext;

  /** The caller sets `span` to that of each slot before it names it. */
  constructor(
    private readonly parts: BulkParts,
    /** Among all calls. */
    readonly place: number,
    span: WindowSpan,
  ) {
    const { reached, usage } = parts.windows;
    this.context = { span, latest: this.latest, scale: parts.scope.scale, usage, reached };
    this.accumulator = this.make();
  }

  private get x(): Vector {
    return this.parts.aggregator.args[this.place] as Vector;
  }

  makeRoom(slots: number, keys: number): void {
    this.states = lengthened(this.states, slots * SLOT_DOUBLES);
    this.latests = lengthened(this.latests, keys * LATEST_DOUBLES);
  }

  /** Gives each key its latest value back. */
  clear(): void {
    const { latest, latests } = this;
    const { series } = this.parts.windows;
    for (let number = 0; number < latests.length / LATEST_DOUBLES; number++) {
      if (latests[number * LATEST_DOUBLES] === 0) continue;
      const own = series[number].latest[this.place];
      this.loadLatest(number);
      own.value.set(latest.value.tag, latest.value.number);
      own.time.copy(latest.time);
    }
    latests.fill(0);
    this.objects.length = 0;
  }

  begin(series: number, slot: number): void {
    this.loadLatest(series);
    this.keep(slot, this.make());
  }

  /** For a row of this key. Returns whether it has a value, for `observe` and then `makeLatest`. */
  takeInHand(series: number, index: number): boolean {
    if (this.x.isSkippedAt(index)) return false;
    this.loadLatest(series);
    return true;
  }

  observe(slot: number, index: number, time: Instant, isOwn: boolean): void {
    const { x } = this;
    const accumulator = this.accumulatorOf(slot);
    if (isOwn) accumulator.add(x, index, index + 1);
    accumulator.observe(x, index, time);
    if (accumulator === this.accumulator) this.keep(slot, accumulator);
  }

  /** `takeInHand`, `observe` and `makeLatest` for each of these rows of the slot, with nothing packed in between. */
  observeAll(series: number, slot: number, from: number, to: number): void {
    const { context, latest, time, x } = this;
    const { rows } = this.parts.scope.list;
    const { times } = this.parts.store.arena;
    const accumulator = this.accumulatorOf(slot);
    let last = -1;
    this.loadLatest(series);
    accumulator.add(x, from, to);
    for (let index = from; index < to; index++) {
      if (x.isSkippedAt(index)) continue;
      accumulator.observe(x, index, time.load(times, rows[index]));
      latest.value.standFor(x, (last = index));
      latest.time.copy(time);
      context.latest = latest;
    }
    if (accumulator === this.accumulator) this.keep(slot, accumulator);
    if (last >= 0) this.makeLatest(series, last, time);
  }

  makeLatest(series: number, index: number, time: Instant): void {
    const { latests, x } = this;
    const at = series * LATEST_DOUBLES;
    if (x.tags[index] < Tag.OTHER) {
      latests[at] = x.tags[index] + 1;
      latests[at + 1] = x.numbers[index];
      time.store(latests, at + 2);
      return;
    }
    const own = this.parts.windows.series[series].latest[this.place];
    own.value.borrow(x, index);
    own.time.copy(time);
    latests[at] = 0;
  }

  /** The slot's accumulator is then spent. */
  resultOf(series: number, slot: number): Scalar {
    this.loadLatest(series);
    const accumulator = this.accumulatorOf(slot);
    const result = accumulator.result();
    if (accumulator === this.accumulator) this.keep(slot, accumulator);
    if (slot < this.objects.length) this.objects[slot] = undefined;
    return result;
  }

  save(slot: number): unknown {
    return this.accumulatorOf(slot).save();
  }

  load(slot: number, saved: unknown): void {
    const accumulator = this.make();
    accumulator.load(saved);
    this.keep(slot, accumulator);
  }

  private make(): CarryingAccumulator {
    const { name, operands } = this.parts.calls[this.place];
    return AGGREGATES[name].make(this.context, operands) as CarryingAccumulator;
  }

  private loadLatest(series: number): void {
    const { context, latest, latests } = this;
    const at = series * LATEST_DOUBLES;
    if (latests[at] === 0) context.latest = this.parts.windows.series[series].latest[this.place];
    else {
      latest.value.set((latests[at] - 1) | 0, latests[at + 1]);
      latest.time.load(latests, at + 2);
      context.latest = latest;
    }
  }

  private accumulatorOf(slot: number): CarryingAccumulator {
    const at = slot * SLOT_DOUBLES;
    if (this.states[at] === 0) return this.objects[slot] as CarryingAccumulator;
    this.accumulator.unpack(this.states, at + 1);
    return this.accumulator;
  }

  private keep(slot: number, accumulator: CarryingAccumulator): void {
    const { objects, states } = this;
    const fits = accumulator.pack(states, slot * SLOT_DOUBLES + 1);
    states[slot * SLOT_DOUBLES] = Number(fits);
    if (fits) return;
    while (objects.length < slot) objects.push(undefined);
    objects[slot] = accumulator;
    if (accumulator === this.accumulator) this.accumulator = this.make();
  }
}
