// The names that the files on a command line hold. Only regular files are opened, so that no pipe is waited for or drained.
import { Diagnostics } from "../../core/diagnostics.js";
import { leavesOf, uniqueNames } from "../../core/rows/fields.js";
import type { SchemaSpec } from "../../core/rows/schema.js";
import { parseSkeleton } from "../../core/rows/skeleton.js";
import { openPartsOf } from "../../inputs/recordings/parts.js";
import { inputLocation } from "../../io/location.js";
import { partsIn } from "../../pipeline/all-parts.js";
import { Resources } from "../../pipeline/resources.js";
import { StepContext } from "../../pipeline/step-context.js";
import type { Command } from "../../plan/command.js";
import { nameInputs } from "../../plan/inputs.js";
import { READING } from "../../plan/options.js";
import { type InputPlan, isLabelOf, limitsOf, makePlan, type Plan } from "../../plan/plan.js";
import type { RawOptions } from "../../plan/read-options.js";

const MOST_INPUTS = 20;

/** Takes any number of inputs, and finds no fault with a line that is not finished. */
const READER: Command = { name: "", usage: "", summary: "", description: "", examples: [], options: READING };

export interface Fields {
  /** Whether this is the input's name or port. */
  isCalled(label: string): boolean;
  /** Those of its header, or of its first record. */
  read(): Promise<string[]>;
}

/** For each input that the arguments name, as the options for reading would have it read. */
export function fieldsOfInputs(files: readonly string[], given: RawOptions): Fields[] {
  const raw = Object.fromEntries(Object.entries(given).filter(([name]) => name in READING));
  const sound = files.filter((file) => quietly(() => nameInputs([file], [])));
  const planWith = (options: RawOptions) => quietly(() => makePlan({ command: READER, files: sound, raw: options }));
  const plan = planWith(raw) ?? planWith({});
  if (!plan) return [];
  return plan.inputs.slice(0, MOST_INPUTS).map((input) => ({
    isCalled: (label) => isLabelOf(label, input),
    read: () => fieldsOf(plan, input),
  }));
}

export async function partsOf(path: string): Promise<string[]> {
  return isPlainFile(path) ? (await partsIn(path).catch(() => [])).filter(Boolean) : [];
}

async function fieldsOf(plan: Plan, input: InputPlan): Promise<string[]> {
  const files = input.files.filter(isPlainFile).slice(0, 1);
  if (files.length === 0) return [];
  // Where no time is found, the names are needed most, so any column will do for one. Nor does the order of a date matter.
  for (const time of [input.read.time, "1"]) {
    const read = { ...input.read, time, dateOrder: input.read.dateOrder ?? "dmy" };
    const sample = await sampleOf({ ...plan, inputs: [{ ...input, files, patterns: [], read }] }).catch(
      () => undefined,
    );
    if (!sample) continue;
    const { names = [], skeleton } = sample;
    return skeleton ? leavesOf(parseSkeleton(skeleton).fields).map(({ path }) => path) : uniqueNames(names);
  }
  return [];
}

async function sampleOf(plan: Plan): Promise<SchemaSpec | undefined> {
  const resources = new Resources(1);
  try {
    const [input] = new StepContext(plan, resources, new Diagnostics({ report: () => undefined })).inputs;
    const recordings = resources.recordingsWithin(limitsOf(plan.options), () => undefined);
    await openPartsOf(plan, input, recordings);
    await input.probeFiles();
    return input.profile?.sample;
  } finally {
    await resources.close();
  }
}

/** A descriptor like /dev/stdin would be the completion's own, and not the command's. */
function isPlainFile(file: string): boolean {
  const location = quietly(() => inputLocation(file));
  return location?.kind === "regular" && location.descriptor === undefined;
}

/** What is wrong with a line is for its run to report. */
function quietly<Result>(attempt: () => Result): Result | undefined {
  try {
    return attempt();
  } catch {
    return undefined;
  }
}
