// For a command that takes every part of a recording, the arguments that name each of them.

import { closeSync, openSync, statSync } from "node:fs";
import { Diagnostics } from "../core/diagnostics.js";
import { FileError, StreamopError, UsageError } from "../core/errors.js";
import { printable, shellWord } from "../core/words.js";
import { RecordedFile } from "../formats/recordings/file.js";
import { formatOfRecording } from "../formats/recordings/formats.js";
import { openPartsOf } from "../inputs/recordings/parts.js";
import type { Recordings } from "../inputs/recordings/recordings.js";
import { inputLocation, splitPart } from "../io/location.js";
import { planChain } from "../plan/chain.js";
import { splitArgument } from "../plan/inputs.js";
import { type Options, SHARED } from "../plan/options.js";
import { limitsOf, makePlan, type Plan, type StepRequest } from "../plan/plan.js";
import { type RawOptions, readOptions } from "../plan/read-options.js";
import { Resources } from "./resources.js";
import { StepContext } from "./step-context.js";

export interface AllParts {
  /** The arguments, with each recording's parts in its place. */
  files: readonly string[];
  /** Those among them that cannot be read as logs, and why. */
  unreadable: ReadonlyMap<string, StreamopError>;
}

const MOST_NAMED = 20;

export async function allPartsOf(request: StepRequest): Promise<AllParts> {
  const paths = request.files.map((argument) => (splitArgument(argument)[0] === undefined ? argument : ""));
  if (!request.command.takesAllParts || !paths.some(mayBeRecording))
    return { files: request.files, unreadable: new Map() };
  return withRecordings(request.raw, async (recordings, resources) => {
    let files: string[] = [];
    let doubtful: string[] = [];
    for (const [index, path] of paths.entries()) {
      const open = mayBeRecording(path) ? await recordings.open(inputLocation(path)) : undefined;
      const parts = ((await open?.recording.list()) ?? []).map((part) => `${path}:${part}`);
      files = files.concat(parts.length > 1 ? parts : request.files[index]);
      if (parts.length > 1 && open?.format.isMixed) doubtful = doubtful.concat(parts);
    }
    return { files, unreadable: await tryParts({ ...request, files }, new Set(doubtful), recordings, resources) };
  });
}

/** None for a file that is no recording. */
export async function partsIn(path: string): Promise<string[]> {
  if (!mayBeRecording(path)) return [];
  return withRecordings({}, async (recordings) => (await recordings.open(inputLocation(path)))?.recording.list() ?? []);
}

/** Whatever there is to warn of will be met again when a part is read. */
async function withRecordings<Result>(
  { maxBuffer, maxRecord }: RawOptions,
  use: (recordings: Recordings, resources: Resources) => Promise<Result>,
): Promise<Result> {
  const resources = new Resources(1);
  try {
    const limits = limitsOf(readOptions(SHARED, { maxBuffer, maxRecord }, []).options as Options);
    return await use(
      resources.recordingsWithin(limits, () => undefined),
      resources,
    );
  } finally {
    await resources.close();
  }
}

/** Reads each of these parts up to its first time. */
async function tryParts(
  request: StepRequest,
  parts: ReadonlySet<string>,
  recordings: Recordings,
  resources: Resources,
): Promise<AllParts["unreadable"]> {
  const unreadable = new Map<string, StreamopError>();
  const plan = parts.size > 0 ? planIfSound(request) : undefined;
  if (!plan || plan.options.follow) return unreadable;
  const { inputs } = new StepContext(plan, resources, new Diagnostics({ report: () => undefined }));
  for (const input of inputs.filter(({ plan }) => parts.has(plan.files[0]))) {
    try {
      await openPartsOf(plan, input, recordings);
      await input.probeFiles();
    } catch (error) {
      if (!(error instanceof StreamopError)) throw error;
      unreadable.set(input.plan.files[0], error);
    }
  }
  return unreadable;
}

/** What is wrong with the options is for the run to report, which knows the rest of its chain. */
function planIfSound(request: StepRequest): Plan | undefined {
  try {
    return makePlan(request);
  } catch (error) {
    if (error instanceof UsageError) return undefined;
    throw error;
  }
}

/** No part is left out unasked, so one that cannot be read stops the run. */
function refuseUnreadable({ files, unreadable }: AllParts): void {
  for (const [part, error] of unreadable) {
    const [path] = splitPart(part);
    const others = files.filter((file) => file.startsWith(`${path}:`) && !unreadable.has(file));
    if (others.length === 0) throw error;
    const named = printable(others.slice(0, MOST_NAMED).map(shellWord).join(" "), Infinity);
    const more = others.length > MOST_NAMED ? " and the rest, which streamop inspect lists" : "";
    const advice = `To do without it, give the parts that can be read in place of ${printable(path, 500)}: ${named}${more}`;
    throw new (error instanceof UsageError ? UsageError : FileError)(
      error.message,
      [error.fix, advice].filter(Boolean).join(" "),
    );
  }
}

/** A text file is not worth the resources, and what cannot be read is for the run to report. */
function mayBeRecording(path: string): boolean {
  try {
    if (!statSync(path).isFile()) return false;
    const descriptor = openSync(path, "r");
    try {
      return formatOfRecording(new RecordedFile(path, descriptor)) !== undefined;
    } finally {
      closeSync(descriptor);
    }
  } catch {
    return false;
  }
}

export async function planSteps(requests: readonly StepRequest[]): Promise<Plan[]> {
  const whole = [];
  for (const request of requests) {
    const parts = await allPartsOf(request);
    refuseUnreadable(parts);
    whole.push({ ...request, files: parts.files });
  }
  return planChain(whole);
}
