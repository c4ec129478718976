// One field of one input, or with `--by` of one key. What it is drawn as is known only once all its values are.
import { Kind, type Value } from "../../core/expressions/value.js";
import { Tag, type Vector } from "../../core/expressions/vector.js";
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

  /** `tag` is that of a short decimal, or LONG. */
  addNumber(time: number, number: number, tag: number, row: number, path: FieldPath, isWhole = tag === 0): void {
    this.numbersSeen |= seenIn(number, isWhole);
    (this.numbers ??= this.newTrace()).add(time, number, tag, row, path);
    this.addState(time, number, row);
  }

  /** Adds at once the short decimals that come right after a number. Returns the place after them. */
  addFollowers(times: Float64Array, { numbers, tags }: Vector, rows: Int32Array, from: number, to: number): number {
    const trace = this.numbers;
    if (!trace || this.states?.size) return from;
    let { hasRepeats, numbersSeen } = this;
    for (; from < to && tags[from] < Tag.COMPUTED; from++) {
      trace.add(times[from], numbers[from], tags[from], rows[from]);
      if (numbersSeen < Seen.OTHER) numbersSeen |= seenIn(numbers[from], tags[from] === 0);
      hasRepeats ||= numbers[from] === numbers[from - 1];
    }
    this.hasRepeats = hasRepeats;
    this.numbersSeen = numbersSeen;
    this.last = numbers[from - 1];
    return from;
  }

  /** `describe` gives its text and place. */
  addValue(time: number, value: Value, row: number, path: FieldPath, describe: () => string): void {
    const { isNumeric, kind, number, text, truth } = value;
    if (isNumeric ? Number.isNaN(number) : text === "") this.skip();
    else if (kind !== Kind.BOOLEAN && Number.isFinite(number))
      this.addNumber(time, number, Tag.LONG, row, path, text.length === 1);
    else {
      this.firstWord ??= describe();
      this.numbers?.skip();
      if (truth !== undefined) (this.booleans ??= this.newTrace()).add(time, Number(truth), Tag.BOOLEAN, row, path);
      else {
        this.firstText ??= describe();
        this.texts++;
        this.booleans?.skip();
      }
      this.addState(time, text, row);
    }
  }

  /** Whether a boolean needs nothing but `addTruth`, so that its text does not matter. */
  get takesTruths(): boolean {
    return this.booleans !== undefined && !this.states && this.hasRepeats;
  }

  addTruth(time: number, truth: number, row: number, path: FieldPath): void {
    this.numbers?.skip();
    this.booleans?.add(time, truth, Tag.BOOLEAN, row, path);
  }

  /** Whether a text that is no boolean is only counted. */
  get countsTexts(): boolean {
    return !this.states && this.firstText !== undefined;
  }

  /** Takes an entry that is TEXT, if it need only be counted. */
  countText(values: Vector, index: number): boolean {
    if (!this.countsTexts || !values.details.isProseAt(index) || !values.isPlainAt(index)) return false;
    this.countTexts(values, index, index + 1, false);
    return true;
  }

  /** Of plain texts in a row. What they say matters only until one has come twice. */
  countTexts(values: Vector, from: number, to: number, haveRepeats: boolean): void {
    this.skip();
    this.texts += to - from;
    this.hasRepeats ||= haveRepeats || values.plainTextAt(from) === this.last;
    if (!this.hasRepeats) this.last = values.plainTextAt(to - 1);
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
      for (const [state, trace] of this.states) trace.add(time, Number(state === value), Tag.BOOLEAN, row);
  }
}

function seenIn(number: number, isWhole: boolean): number {
  return isWhole && number === 0 ? Seen.ZERO : isWhole && number === 1 ? Seen.ONE : Seen.OTHER;
}
