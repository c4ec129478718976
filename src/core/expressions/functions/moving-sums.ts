// Sums and means over the latest stretch of time. The kernel has each key's sum, and a `Sum` takes over from one that cannot hold
// what it meets.
import type { Block, Memory } from "../../rows/memory.js";
import { Instant } from "../../time/instant.js";
import * as layout from "../layout.js";
import type { CallMemory, TimedRows, Usage } from "../memories.js";
import { Scalar } from "../scalar.js";
import { type SavedSum, Sum } from "../sum.js";
import { Tag, type Vector } from "../vector.js";
import { TermQueue } from "./term-queue.js";
import { BYTES_PER_TERM, type SavedTerms } from "./terms.js";

const { MOVING_STATE_BYTES } = layout;
/** To give a sum back to the kernel and take it over again costs as much as a few rows. */
const ROWS_BETWEEN_RETURNS = 16;

type SavedMovingSum = [SavedTerms, SavedSum];

interface HandedOver {
  sum: Sum;
  count: number;
  /** Since it was taken over. */
  rows: number;
}

export class MovingSums implements CallMemory {
  private readonly task: number;
  private readonly terms: TermQueue;
  private states: Block;
  private keys = 0;
  private readonly handedOver = new Map<number, HandedOver>();
  private readonly time = new Instant();

  constructor(
    private readonly memory: Memory,
    private readonly length: Instant,
    private readonly usage: Usage,
    private readonly isMean: boolean,
  ) {
    this.task = memory.allocateZeroed(layout.MOVING_BYTES).start;
    this.terms = new TermQueue(memory, this.task);
    this.states = memory.allocate(0);
    length.store(memory.times, (this.task + layout.MOVING_SPAN) / 8);
    memory.words[(this.task + layout.MOVING_IS_MEAN) / 4] = Number(isMean);
  }

  addKey(): void {
    const { memory, states } = this;
    const size = this.keys * MOVING_STATE_BYTES;
    if (size + MOVING_STATE_BYTES > states.end - states.start)
      this.states = memory.enlarge(states, size, size + MOVING_STATE_BYTES);
    memory.words[(this.task + layout.MOVING_STATES) / 4] = this.states.start;
    const at = this.stateOf(this.keys++) / 8;
    for (let place = 0; place < layout.KEPT_PARTIALS / 8; place++) memory.times[at + place] = 0;
  }

  take(rows: TimedRows, keys: Int32Array, [x]: readonly Vector[], out: Vector): void {
    const { memory, task, terms, time } = this;
    const { address, count, width } = rows.list;
    const before = terms.count;
    for (let index = 0; ;) {
      index = memory.kernel.moveSums(task, address, width * 4, keys.byteOffset, x.address, index, count, out.address);
      const hasTurned = terms.turnPages();
      if (index === count) break;
      if (hasTurned) continue;
      if (terms.hasExpired(rows.loadTime(index, time))) this.dropFirst();
      else this.step(keys[index], x, index++, out);
    }
    this.usage.bytes += (terms.count - before) * BYTES_PER_TERM;
  }

  save(): SavedMovingSum[] {
    const saved = Array.from({ length: this.keys }, (_, key): SavedMovingSum => {
      return [[], (this.handedOver.get(key) ?? this.copyOf(key)).sum.save()];
    });
    this.terms.forEach((key, value, expiry) => saved[key][0].push([value.save(), expiry.save()]));
    return saved;
  }

  load(saved: readonly SavedMovingSum[]): void {
    const { terms } = this;
    const all = saved
      .flatMap(([own], key) => own.map(([value, expiry]) => ({ key, value, expiry: new Instant().restore(expiry) })))
      .sort((one, other) => one.expiry.compare(other.expiry));
    this.keys = 0;
    this.handedOver.clear();
    saved.forEach(([own, sum], key) => {
      this.addKey();
      const taken = this.takeOver(key);
      taken.sum.load(sum);
      taken.count = own.length;
      this.giveBack(key, taken);
    });
    terms.clear();
    for (const { expiry, key, value } of all) terms.push(key, Scalar.load(value), expiry);
    this.usage.bytes += all.length * BYTES_PER_TERM;
  }

  /** For the row whose time is in hand, once no term is too old. */
  private step(key: number, x: Vector, index: number, out: Vector): void {
    const taken = this.takeOver(key);
    const isPlain = x.tags[index] !== Tag.OTHER;
    if (!x.isSkippedAt(index)) {
      taken.sum.addAt(x, index);
      taken.count++;
      this.terms.push(key, new Scalar().take(x, index), this.time.add(this.length));
    }
    if (taken.count > 0) out.setNumber(index, taken.sum.toNumber() / (this.isMean ? taken.count : 1));
    else out.tags[index] = Tag.MISSING;
    if (taken.rows++ % ROWS_BETWEEN_RETURNS === 0 && isPlain) this.giveBack(key, taken);
  }

  private dropFirst(): void {
    const taken = this.takeOver(this.terms.firstKey);
    this.terms.dropFirst(taken.sum);
    taken.count--;
  }

  private takeOver(key: number): HandedOver {
    let taken = this.handedOver.get(key);
    if (taken) return taken;
    this.handedOver.set(key, (taken = this.copyOf(key)));
    this.memory.times[(this.stateOf(key) + layout.KEPT_COUNT) / 8] = layout.HANDED_OVER;
    return taken;
  }

  /** If it fits. */
  private giveBack(key: number, { count, sum }: HandedOver): void {
    const state = this.stateOf(key);
    sum.trim();
    if (!sum.keep(this.memory.view, state, layout.MOST_MOVING_PARTIALS - 1)) return;
    this.memory.times[(state + layout.KEPT_COUNT) / 8] = count;
    this.handedOver.delete(key);
  }

  /** Of the kernel's state. */
  private copyOf(key: number): HandedOver {
    const state = this.stateOf(key);
    const sum = new Sum();
    sum.resume(this.memory.view, state);
    return { sum, count: this.memory.times[(state + layout.KEPT_COUNT) / 8], rows: 0 };
  }

  private stateOf(key: number): number {
    return this.states.start + key * MOVING_STATE_BYTES;
  }
}
