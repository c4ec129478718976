// After the last row: the state, the accounts, the files and the warnings, in the order that keeps a crash harmless.
import { FileError } from "../core/errors.js";
import { count } from "../core/words.js";
import type { Output } from "../io/output.js";
import { hasLostReader, type Outputs } from "../io/outputs.js";
import { contentOf, requestsOf } from "../outputs/destinations.js";
import type { Downstream } from "./downstream.js";
import type { Drawing } from "./drawing.js";
import { type RunOutcome, runStatsOf } from "./host.js";
import type { Watchers } from "./loop.js";
import { reviewStep } from "./report/review.js";
import type { Stats } from "./report/stats.js";
import type { StateFile } from "./state/state-file.js";
import type { Step } from "./step.js";

export const NO_STATS: Stats = { inputs: {}, ports: {}, outputs: {} };

export interface EndingParts extends Watchers {
  steps: readonly Step[];
  outputs: Outputs;
  stateFile: StateFile | undefined;
  statsOutput: Output | undefined;
  drawing: Drawing | undefined;
  last: Downstream;
  isLive: boolean;
}

export async function conclude(parts: EndingParts): Promise<RunOutcome> {
  const { checkpoints, last, outputs, progress, stateFile, steps } = parts;
  const { context, engine } = steps[steps.length - 1];
  const { isInterrupted } = context;
  const { isAbandoned } = last;
  if (!engine && !stateFile) return { stats: steps.map(() => NO_STATS), failures: [], isAbandoned };
  if (isAbandoned) checkNoneIsCutShort(parts);
  const stats =
    engine || steps.length > 1 ? steps.map((step) => step.engine?.stats() ?? NO_STATS) : [await pauseUnsettled(parts)];
  if (!engine && steps.length > 1) openUnsettled(parts);
  outputs.open();
  // An interruption is the only end that a feed has.
  const figure = isInterrupted && !parts.isLive ? undefined : engine?.stage.figure?.();
  const done = (figure && parts.drawing?.draw(figure)) ?? `wrote ${count(engine?.writer.total ?? 0, "row")}`;
  parts.statsOutput?.write(Buffer.from(`${JSON.stringify(runStatsOf(stats))}\n`));
  const isPaused = context.pauses || isInterrupted;
  if (isPaused && steps[0].engine) await checkpoints?.save();
  // Files that appear only when the run finishes stay as they were after an interruption.
  await (isInterrupted && !parts.isLive && !stateFile ? outputs.flush() : outputs.commit());
  if (isAbandoned) return { stats, failures: [], isAbandoned };
  if (!isPaused) stateFile?.remove(outputs.all);
  const failures = steps.flatMap((step, index) =>
    step.engine ? reviewStep(step.context, step.engine, stats[index], step.before) : [],
  );
  return { stats, failures, isAbandoned, summary: engine && progress?.summary(stats, done) };
}

/** A lone step that has not begun writes what it can tell so far, and keeps only what its pipes held. */
async function pauseUnsettled(parts: EndingParts): Promise<Stats> {
  const [step] = parts.steps;
  const saved = step.save();
  const stats = await step.runProvisionally();
  if (!stats) openUnsettled(parts);
  parts.stateFile?.save({ steps: [saved] }, []);
  return stats ?? NO_STATS;
}

/** The files are made, and known to the state, even before there is anything to write. */
function openUnsettled({ outputs, stateFile, steps }: EndingParts): void {
  for (const request of requestsOf(steps[steps.length - 1].context.plan))
    if (!request.isInFolder) outputs.add(request.path, contentOf(request));
  outputs.open();
  if (steps.length > 1 && !steps[0].engine) stateFile?.save({ steps: steps.map((step) => step.save()) }, []);
}

/** With a state, the run cannot go on without standard output's reader, since the next must repeat what that missed. */
function checkNoneIsCutShort({ outputs, statsOutput }: EndingParts): void {
  const other = outputs.all.find((output) => !hasLostReader(output) && output !== statsOutput);
  if (!other || !outputs.all.some(hasLostReader)) return;
  const error = new FileError(
    `the reader of standard output has left, so ${other.location.label} is cut short`,
    "Run the command again to go on from the last saved state.",
  );
  throw Object.assign(error, { code: "EPIPE" });
}
