// One field of one input, or with `--by` of one key. What it is drawn as is known only once all its values are.
import { Kind, type Value } from "../../core/expressions/value.js";
import type { Vector } from "../../core/expressions/vector.js";
import type { FieldPath } from "../../inputs/fields/operand.js";
import type { Trace } from "./trace.js";

/** A field of more texts than this is not a state. */
export const MOST_STATES = 12;

export const Seen = { ZERO: 1, ONE: 2, OTHER: 4 } as const;

export interface FieldName {
  input: number;
  path: string;
}

/** What is drawn of a field. */
export interface Verdict {
  numbers?: Trace | undefined;
  booleans?: Trace | undefined;
  /** For each of its texts, whether that is the value. */
  states?: Map<string, Trace> | undefined;
  /** How many values none of those show. */
  lost: number;
}

export class Field {
  /** The place and text of its first value that is no number, and of the first that is no boolean either. */
  firstWord: string | undefined = undefined;
  firstText: string | undefined = undefined;
  /** The bits of `Seen`. */
  numbersSeen = 0;
  /** If not, it is a log of changes, whose states hold however long the wait. */
  hasRepeats = false;
  private numbers: Trace | undefined = undefined;
  private booleans: Trace | undefined = undefined;
  private states: Map<string, Trace> | undefined;
  private texts = 0;
  private last: number | string | undefined = undefined;

  /** Only one that an option names has its states kept. */
  constructor(
    readonly name: FieldName,
    readonly key: string | undefined,
    isPicked: boolean,
    private readonly newTrace: () => Trace,
  ) {
    this.states = isPicked ? new Map() : undefined;
  }

  addNumber(time: number, number: number, row: number, path: FieldPath, isWhole: boolean, isLong: boolean): void {
    this.numbersSeen |= isWhole && number === 0 ? Seen.ZERO : isWhole && number === 1 ? Seen.ONE : Seen.OTHER;
    (this.numbers ??= this.newTrace()).add(time, number, row, path, isLong);
    this.addState(time, number, row);
  }

  /** For short decimals that come right after a number. Returns the first that must be added. */
  passOver(times: Float64Array, { numbers, tags }: Vector, from: number, to: number): number {
    if (!this.numbers || this.states?.size) return from;
    let end = this.numbers.firstKept(times, numbers, from, to);
    // Between a 0 and a 1, only a whole number is sure to be one of those.
    if (!(this.numbersSeen & Seen.OTHER))
      for (let index = from; index < end; index++) if (tags[index] !== 0) end = index;
    this.numbers.passOver(times, numbers, from, end);
    for (let index = from; index < end && !this.hasRepeats; index++)
      this.hasRepeats = numbers[index] === numbers[index - 1];
    this.last = numbers[end - 1];
    return end;
  }

  /** `describe` gives its text and place. */
  addValue(time: number, value: Value, row: number, path: FieldPath, describe: () => string): void {
    const { isNumeric, kind, number, text, truth } = value;
    if (isNumeric ? Number.isNaN(number) : text === "") this.skip();
    else if (kind !== Kind.BOOLEAN && Number.isFinite(number))
      this.addNumber(time, number, row, path, text.length === 1, true);
    else {
      this.firstWord ??= describe();
      this.numbers?.skip();
      if (truth !== undefined) (this.booleans ??= this.newTrace()).add(time, Number(truth), row, path);
      else {
        this.firstText ??= describe();
        this.texts++;
        this.booleans?.skip();
      }
      this.addState(time, text, row);
    }
  }

  skip(): void {
    this.numbers?.skip();
    this.booleans?.skip();
    if (this.states?.size) for (const trace of this.states.values()) trace.skip();
  }

  /** Words like "off" are booleans only where there are no numbers, and they outnumber the other texts. */
  verdict(): Verdict {
    const { booleans, numbers, texts } = this;
    const words = texts + (booleans?.count ?? 0);
    const states = this.states?.size ? this.states : undefined;
    if (!numbers && booleans && (states ? texts === 0 : booleans.count > texts)) return { booleans, lost: texts };
    return { numbers, states, lost: states ? 0 : words };
  }

  private addState(time: number, value: number | string, row: number): void {
    this.hasRepeats ||= value === this.last;
    this.last = value;
    if (this.states && typeof value === "string" && !this.states.has(value))
      this.states = this.states.size < MOST_STATES ? this.states.set(value, this.newTrace()) : undefined;
    if (this.states?.size)
      for (const [state, trace] of this.states) trace.add(time, Number(state === value), row, undefined);
  }
}
