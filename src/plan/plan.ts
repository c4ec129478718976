import { UsageError } from "../core/errors.js";
import type { TimeUnit } from "../core/time/duration.js";
import type { Zone } from "../core/time/zone.js";
import { didYouMean, list } from "../core/words.js";
import type { ReadOptions } from "../formats/dialect.js";
import type { Command } from "./command.js";
import { checkConflicts } from "./conflicts.js";
import { flagOf, type PerInput } from "./declare.js";
import { controlFilesOf, type NamedInput, nameInputs } from "./inputs.js";
import { type OptionName, type Options, SHARED } from "./options.js";
import { type RawOptions, readOptions } from "./read-options.js";

/** A command as it was asked for. */
export interface StepRequest {
  command: Command;
  files: readonly string[];
  raw: RawOptions;
}

export interface InputPlan extends NamedInput {
  read: ReadOptions;
  fields?: string[];
  /** Whether `--fields` limits it. A plot has no `fields` even then, as it picks them in its own way. */
  isLimited: boolean;
  /** What the fields of `--by` are called in it. A name that has a comma is whole only in the plan that an operator gets. */
  keyFields: string[];
  unit?: TimeUnit;
  zone?: Zone;
  /** The first row's day, for times that lack a date or a year. */
  date?: Date;
  /** The count at which the times start again, in ticks of their own unit. */
  wrap?: bigint;
  /** The rate of `--drift`, unless that is zero. */
  drift?: bigint;
}

/** What was asked for, checked as far as that can be without reading the inputs. */
export interface Plan<Own = unknown> {
  command: Command;
  /** The arguments that name the inputs, as they were typed. */
  files: readonly string[];
  inputs: InputPlan[];
  options: Options & Own;
  raw: RawOptions;
  mostBufferBytes: number;
  /** About the options, to be said before any input is read. */
  warnings: string[];
}

const MOST_RECORD_BYTES = 16 << 20;
const MOST_BUFFER_BYTES = 256 << 20;

export interface Limits {
  mostBufferBytes: number;
  mostRecordBytes: number;
}

export function limitsOf({ maxBuffer = MOST_BUFFER_BYTES, maxRecord = MOST_RECORD_BYTES }: Options): Limits {
  return { mostBufferBytes: maxBuffer, mostRecordBytes: Math.min(maxRecord, 2 ** 31) };
}

export function makePlan({ command, files, raw }: StepRequest): Plan {
  const named = nameInputs(files, controlFilesOf(command, raw));
  const given = readOptions({ ...SHARED, ...command.options }, raw, named);
  const options = given.options as Options;
  const { mostBufferBytes, mostRecordBytes } = limitsOf(options);
  const valueFor = inputValues(named, raw);
  const inputs = named.map((input): InputPlan => {
    const own = <Name extends OptionName>(name: Name) => valueFor(options, name, input);
    const format = own("inputFormat");
    const read: ReadOptions = {
      format: format && (format === "ndjson" ? "json" : "table"),
      delimiter: own("delimiter") ?? (format === "tsv" ? "\t" : undefined),
      decimal: own("decimal"),
      encoding: own("encoding"),
      headerRow: own("headerRow"),
      nulls: own("null"),
      ignoresQuotes: own("quote") === "none",
      names: own("names"),
      line: own("line"),
      inputName: input.name,
      time: own("time"),
      timePattern: own("timeFormat"),
      dateOrder: own("dateOrder"),
      mostRecordBytes,
      keepsText: options.rejects !== undefined,
      skipsBadRows:
        (options.onError ?? (command.skipsBadRows ? "skip" : "stop")) === "skip" || options.portField !== undefined,
    };
    const times = { unit: own("timeUnit"), zone: own("zone"), date: own("date"), wrap: own("wrap") };
    // Nothing is written of intervals that only say where data goes.
    const picked = input.isControl && raw[command.intervalOption ?? ""] ? undefined : own("fields");
    const picks = { fields: command.draws ? undefined : picked, isLimited: picked !== undefined };
    return { ...input, read, ...picks, keyFields: own("by") ?? [], drift: own("drift") || undefined, ...times };
  });
  const plan = { command, files, inputs, options, raw, warnings: given.warnings, mostBufferBytes };
  for (const [input, { read }] of inputs.entries()) {
    read.holdsIntervals = command.holdsIntervals?.(plan, input);
    // Intervals need their own starts.
    if (options.stamp && !read.holdsIntervals) Object.assign(read, { stamps: true, time: "time" });
  }
  command.check?.(plan);
  checkConflicts(plan);
  return plan;
}

export function isKeyed({ inputs }: Pick<Plan, "inputs">): boolean {
  return inputs.some(({ keyFields }) => keyFields.length > 0);
}

export function isLabelOf(label: string, { name, port }: NamedInput): boolean {
  return label === name || label.replace(/^o(?=\d+$)/, "i") === port;
}

export function unknownLabel(option: string, label: string, known: readonly string[]): UsageError {
  return new UsageError(
    `${flagOf(option)} names "${label}", but there is no such input or port`,
    `${didYouMean(label, known)}There are: ${list(known)}.`,
  );
}

type ValueOf<Name extends OptionName> = Options[Name] extends PerInput<infer Value> ? Value | undefined : never;

function inputValues(inputs: readonly NamedInput[], raw: RawOptions) {
  return <Name extends OptionName>(options: Options, name: Name, input: NamedInput): ValueOf<Name> => {
    if (!raw[name]) return undefined as ValueOf<Name>;
    const { common, own } = options[name] as PerInput<unknown>;
    const stray = [...own.keys()].find((label) => !inputs.some((known) => isLabelOf(label, known)));
    if (stray)
      throw unknownLabel(
        name,
        stray,
        inputs.map((known) => known.name),
      );
    // A name comes before a number.
    const isOwn = (label: string) =>
      label === input.name || (isLabelOf(label, input) && !inputs.some((other) => other.name === label));
    return ([...own].findLast(([label]) => isOwn(label))?.[1] ?? common) as ValueOf<Name>;
  };
}
