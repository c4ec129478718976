import type { Signatures } from "../core/expressions/check.js";
import type { Duration } from "../core/time/duration.js";
import type { OptionTable } from "./declare.js";
import type { Plan } from "./plan.js";

/** A tiny run, with which a command's help opens. The tests hold it to what the command prints. */
export interface Sample {
  /** The lines of each file, by its name. */
  files: Record<string, string[]>;
  /** For a shell. */
  commandLine: string;
  output: string[];
}

/** What is known of a command before it runs. `Own` are the values of the options that only it declares. */
export interface Command<Own = unknown> {
  name: string;
  usage: string;
  summary: string;
  description: string;
  sample?: Sample;
  /** What each does, and its command line. */
  examples: [string, string][];
  /** All that it takes. */
  options: OptionTable;
  /** The functions of its expressions, by the heading that they have in the manuals. */
  functions?: Readonly<Record<string, Signatures>>;
  /** The option, if any, whose values name more inputs. */
  controlOption?: string;
  /** The same, for an input of intervals. */
  intervalOption?: string;
  /** Whether the rows of an input are intervals, so that their time may be called `start`. */
  holdsIntervals?(plan: Plan<Own>, input: number): boolean;
  /** Whether a recording with no part named stands for all its parts, each as an input. */
  takesAllParts?: boolean;
  /** Whether it ends with a figure in place of records. `-o` is then for that, and `--fields` is left to it. */
  draws?: boolean;
  /** Whether it goes on past a bad row unless it is told to stop. */
  skipsBadRows?: boolean;
  /** Refuses what is wrong whatever the inputs hold, so that a run on a silent pipe need not wait to be told. */
  check?(plan: Plan<Own>): void;
  /** Whether a result can be held up by one port while others have messages. */
  awaitsPorts?(plan: Plan<Own>): boolean;
  /** Whether the names of its inputs are in its results, so that a state file must keep them. */
  namesInputs?(plan: Plan<Own>): boolean;
  /**
   * How a thread finds the state in which a partition begins, from the rows just before it: `onward` from an earlier state,
   * as if the rows between were missing, or `afresh` where that gap would be filled. Without it, inputs are not partitioned.
   */
  warmUpOf?(plan: Plan<Own>): "onward" | "afresh" | undefined;
  /** The step of the times that it computes. */
  stepOf?(plan: Plan<Own>): Duration | undefined;
  /** The fields that it makes, which `--fields` may name. */
  addsFields?(plan: Plan<Own>): string[];
  /** Whether it takes rows as they come, so that a newest-first file is not sorted. */
  ignoresOrder?(plan: Plan<Own>): boolean;
  /** Whether it reads dates other than the inputs' times. */
  readsDates?(plan: Plan<Own>): boolean;
}
