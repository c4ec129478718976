// The demultiplexer by intervals: a left join of the data with them, in which every one that holds a time counts.
import type { DropListener } from "../../../core/messages/ledger.js";
import type { Messages, Rename } from "../../../core/messages/messages.js";
import { Queue } from "../../../core/messages/queue.js";
import { Results } from "../../../core/messages/results.js";
import { Instant } from "../../../core/time/instant.js";
import { Aligner, type SavedAligner } from "../../align/aligner.js";
import { IntervalCursor } from "../../align/interval-cursor.js";
import type { Alignment } from "../../align/matcher.js";
import { INTERVAL_PORT } from "./ports.js";

export interface DuringRules {
  /** How much earlier than its own time an interval begins. */
  before: bigint;
  otherwise: number | undefined;
  /** Whether the outputs can take a row. If not, it has been accounted for as a bad one. */
  admits: ((row: number, outputs: readonly number[]) => boolean) | undefined;
}

interface SavedDuring extends SavedAligner {
  outputs: [interval: number, output: number][];
}

/** In a batch, since a row may lie in any number of intervals. */
const MOST_USES = 1 << 14;

export class DuringOperator extends Aligner {
  readonly results = new Results(1);
  /** By interval. Each must be entered before it is offered. */
  outputs = new Map<number, number>();
  /** For each use of an interval in this batch, the number of the set, and then the interval. */
  private readonly uses = new Queue();
  private readonly back: Instant;
  private readonly time = new Instant();

  constructor(
    messages: Messages,
    alignment: Alignment,
    listener: DropListener,
    private readonly rules: DuringRules,
  ) {
    super(messages, alignment, listener);
    this.back = Instant.of(-rules.before);
    const cursor = this.matcher.cursors[INTERVAL_PORT];
    if (!(cursor instanceof IntervalCursor)) throw new TypeError("the second port must hold intervals");
    cursor.onUse = (interval) => {
      this.uses.push(this.sets.count - 1);
      this.uses.push(interval);
      this.matcher.isSaturated = this.uses.size > MOST_USES * 2;
    };
  }

  override offer(port: number, message: number): void {
    if (port === INTERVAL_PORT) this.moveBack(message);
    super.offer(port, message);
  }

  override offerAll(port: number, messages: Int32Array, areRising: boolean): void {
    if (port === INTERVAL_PORT) for (const message of messages) this.moveBack(message);
    super.offerAll(port, messages, areRising);
  }

  step(): boolean {
    const { sets, uses } = this;
    const more = this.align() || this.matcher.isSaturated;
    this.matcher.isSaturated = false;
    for (let set = 0; set < sets.count; set++) {
      const chosen: number[] = [];
      while (uses.size > 0 && uses.first === set) {
        uses.take();
        chosen.push(this.outputs.get(uses.take()) as number);
      }
      this.route(sets.messages[set * sets.width], chosen);
    }
    sets.count = 0;
    uses.clear();
    return more;
  }

  override save(rename: Rename): SavedDuring {
    const outputs = new Map<number, number>();
    // Only the intervals that the cursors still name are kept.
    const saved = super.save((message) => {
      const output = this.outputs.get(message);
      if (output !== undefined) outputs.set(rename(message), output);
      return rename(message);
    });
    return { ...saved, outputs: [...outputs] };
  }

  override load(saved: SavedDuring, rename: Rename): void {
    super.load(saved, rename);
    this.outputs = new Map(saved.outputs.map(([interval, output]) => [rename(interval), output]));
  }

  private moveBack(interval: number): void {
    const { times } = this.matcher.messages;
    this.time.load(times, interval).add(this.back).store(times, interval);
  }

  private route(message: number, chosen: number[]): void {
    const { admits, otherwise } = this.rules;
    const [ledger] = this.ledgers;
    if (chosen.length === 0 && otherwise !== undefined) chosen.push(otherwise);
    if (chosen.length === 0) ledger.drop(message, "unrouted");
    else if (admits?.(message, chosen) === false) ledger.refuse();
    else {
      for (const output of chosen) this.results.add(output, message);
      ledger.used++;
    }
  }
}
