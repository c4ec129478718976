// Plans a run from what a program gave, and sees it through.
import { parseArguments } from "../../cli/parser.js";
import { StandardError, writeStandard } from "../../cli/terminal.js";
import { UsageError } from "../../core/errors.js";
import { didYouMean } from "../../core/words.js";
import { OPERATORS } from "../../operators/index.js";
import { planSteps } from "../../pipeline/all-parts.js";
import { type Host, type RunStats, runStatsOf } from "../../pipeline/host.js";
import { statsTables } from "../../pipeline/report/stats.js";
import { Run } from "../../pipeline/run.js";
import type { OptionName } from "../../plan/options.js";
import type { Plan, StepRequest } from "../../plan/plan.js";
import { rawOptionsOf } from "./given.js";
import type { StepCall } from "./pipeline.js";
import { checkRunOptions, onAbort, reporterOf } from "./program.js";
import { LossError, type RunOptions } from "./terms.js";

const NAMES: readonly string[] = OPERATORS.map(({ name }) => name);

export function planArguments(args: unknown): Promise<Plan[]> {
  if (!isTextList(args))
    throw new UsageError("run takes a list of strings", 'Give it like ["join", "a.csv", "b.csv"].');
  const invocation = parseArguments(args);
  if (invocation.kind === "run" && NAMES.includes(invocation.steps[0].command.name)) return planSteps(invocation.steps);
  throw new UsageError(`run is only for ${NAMES.join(", ")}`, "For help or a report, start the command itself.");
}

export async function writeTo(calls: readonly StepCall[], path: unknown, options: RunOptions): Promise<RunStats> {
  if (typeof path !== "string") throw new UsageError("writeTo takes the path of a file");
  // As it stands, a path like day=1/log.csv would name a port.
  return execute(await planCalls(calls, "output", /^[^=/]+=/.test(path) ? `./${path}` : path), options);
}

/** The last step gets one more option, for the way that the pipeline is run. */
export function planCalls(calls: readonly StepCall[], option: OptionName, text: string): Promise<Plan[]> {
  const requests = calls.map(requestOf);
  const last = requests.at(-1);
  if (!last) throw new UsageError("the pipeline has no step", `Add one of: ${NAMES.join(", ")}.`);
  (last.raw[option] ??= []).push(text);
  return planSteps(requests);
}

function requestOf({ args, name }: StepCall, step: number): StepRequest {
  const command = OPERATORS.find((operator) => operator.name === name);
  if (!command)
    throw new UsageError(`there is no operator ${name}`, `${didYouMean(name, NAMES)}There are: ${NAMES.join(", ")}.`);
  const hasFiles = args.length > 1 || typeof args[0] === "string" || Array.isArray(args[0]);
  const [given = [], options = {}, ...rest] = hasFiles ? args : [[], ...args];
  const files = [given].flat();
  if (!isTextList(files) || typeof options === "string" || rest.length > 0)
    throw new UsageError(`${name} takes a list of files, and then its options`);
  if (hasFiles && step === 0 && files.length === 0)
    throw new UsageError(`the list of files for ${name} is empty`, 'Give "-" for standard input.');
  return { command, files, raw: rawOptionsOf(command, options) };
}

function isTextList(value: unknown): value is string[] {
  return Array.isArray(value) && value.every((item) => typeof item === "string");
}

export async function execute(plans: Plan[], options: RunOptions, collect?: Host["collect"]): Promise<RunStats> {
  const { onWarning, signal } = checkRunOptions(options);
  const { follow, stats: showsStats } = plans[0].options;
  // A followed file has no other end.
  const cancel = follow ? undefined : signal;
  cancel?.throwIfAborted();
  const run = new Run(plans, { reporter: reporterOf(onWarning), writeStandard, collect });
  const forget = onAbort(signal, () => {
    run.interrupt();
  });
  if (signal?.aborted) run.interrupt();
  const { failures, stats } = await run.execute().finally(forget);
  if (showsStats) new StandardError().print(statsTables(plans, stats));
  cancel?.throwIfAborted();
  if (failures.length > 0) throw new LossError(failures, runStatsOf(stats));
  return runStatsOf(stats);
}
