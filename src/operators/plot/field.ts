// One field of one input, or with `--by` of one key: its numbers, and what else it turned out to hold.
import { Kind, type Value } from "../../core/expressions/value.js";
import type { FieldPath } from "../../inputs/fields/operand.js";
import type { Trace } from "./trace.js";

/** A field of more texts than this is not a state. */
export const MOST_STATES = 12;

export interface FieldName {
  input: number;
  path: string;
}

export class Field {
  /** Of its numbers and booleans. */
  trace: Trace | undefined = undefined;
  /** For each of its texts, whether it is the value. Nothing unless the field was asked for and has few. */
  states: Map<string, Trace> | undefined;
  /** Its values that are neither numbers nor booleans, and the place and text of the first. */
  others = 0;
  firstOther: string | undefined = undefined;
  private hasNumbers = false;
  private hasLevels = false;

  constructor(
    readonly name: FieldName,
    readonly key: string | undefined,
    isPicked: boolean,
    private readonly newTrace: () => Trace,
  ) {
    this.states = isPicked ? new Map() : undefined;
  }

  /** Whether all its values are booleans, or the whole numbers 0 and 1. */
  get isBoolean(): boolean {
    return !this.hasLevels;
  }

  /** A few words like "no" among other texts do not make it one of booleans. */
  get hasLine(): boolean {
    return this.trace !== undefined && (this.hasNumbers || this.states !== undefined || this.trace.count > this.others);
  }

  addNumber(time: number, number: number, row: number, path: FieldPath, isWhole: boolean, isLong: boolean): void {
    this.hasNumbers = true;
    if (!isWhole || (number !== 0 && number !== 1)) this.hasLevels = true;
    (this.trace ??= this.newTrace()).add(time, number, row, path, isLong);
    if (this.states?.size) this.addState(time, undefined, row);
  }

  /** Returns false if it cannot be drawn. */
  addValue(time: number, value: Value, row: number, path: FieldPath): boolean {
    const { isNumeric, kind, number, text, truth } = value;
    if (isNumeric ? Number.isNaN(number) : text === "") this.skip();
    else if (kind !== Kind.BOOLEAN && Number.isFinite(number))
      this.addNumber(time, number, row, path, text.length === 1, true);
    else if (truth !== undefined) {
      (this.trace ??= this.newTrace()).add(time, Number(truth), row, path);
      this.addState(time, undefined, row);
    } else {
      this.others++;
      this.trace?.skip();
      this.addState(time, text, row);
      return false;
    }
    return true;
  }

  skip(): void {
    this.trace?.skip();
    for (const state of this.states?.values() ?? []) state.skip();
  }

  private addState(time: number, text: string | undefined, row: number): void {
    if (text !== undefined && this.states && !this.states.has(text))
      this.states = this.states.size < MOST_STATES ? this.states.set(text, this.newTrace()) : undefined;
    for (const [state, trace] of this.states ?? []) trace.add(time, Number(state === text), row, undefined);
  }
}
