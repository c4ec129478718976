// The work of a thread: one partition after another, on an engine of its own.
import { lazy } from "../../core/lazy.js";
import { useKernelCode } from "../../core/rows/spaces.js";
import { THRESHOLDS } from "../../core/thresholds.js";
import type { OperatorDefinition } from "../../operators/definition.js";
import { OPERATORS } from "../../operators/index.js";
import { makePlan, type Plan } from "../../plan/plan.js";
import { EngineCopy } from "./engine-copy.js";
import { HeldOutput } from "./held-output.js";
import { loadAtBoundary, saveAtBoundary, takeCounts } from "./state.js";
import type { Reply, Setup, Task, ThreadData, Worked } from "./task.js";

/** A partition with more output than so many times its size is left to the main thread, which need not hold it. */
const MOST_GROWTH = 8;

/** Runs in a thread, until that is ended. */
export function servePartitions(): void {
  const { parentPort } = lazy("node:worker_threads");
  const { kernel, thresholds } = lazy("node:worker_threads").workerData as ThreadData;
  Object.assign(THRESHOLDS, thresholds);
  useKernelCode(kernel);
  parentPort?.once("message", (setup: Setup) => {
    const worker = new PartitionWorker(setup);
    parentPort.on("message", (task: Task) => {
      parentPort.postMessage(worker.work(task));
    });
    parentPort.postMessage(undefined);
  });
}

export class PartitionWorker {
  private readonly plan: Plan;
  private readonly output = new HeldOutput(Math.max(THRESHOLDS.partitionBytes * MOST_GROWTH, 1 << 16));
  private copy: EngineCopy;

  constructor(private readonly setup: Setup) {
    const command = OPERATORS.find(({ name }) => name === setup.command) as OperatorDefinition;
    this.plan = makePlan({ command, files: setup.files, raw: setup.raw });
    this.copy = new EngineCopy(this.plan, setup, this.output);
  }

  work(task: Task): Reply {
    this.output.begin(task.room);
    let worked;
    try {
      worked = this.attempt(task);
    } catch {
      // If it is a true error, the main thread will come to it.
    }
    if (!worked) this.renew();
    return { worked, room: this.output.room };
  }

  private attempt({ findings, from, known, to, warmUpBytes }: Task): Worked | undefined {
    if (!this.copy.canRead(from)) this.renew();
    this.copy.learn(findings);
    this.copy.warmUp(known, from, warmUpBytes);
    const guess = saveAtBoundary(this.copy.engine);
    const lines = this.copy.engine.readers.map(({ line }) => line);
    if (!guess) return undefined;
    // A warning is given once, so one that the warm-up has used up could hide another.
    if (this.copy.hasNews) {
      this.renew().learn(findings);
      loadAtBoundary(this.copy.engine, structuredClone(guess), from);
    }
    const { engine } = this.copy;
    takeCounts(engine);
    this.output.keep();
    this.copy.read(from, to);
    const end = saveAtBoundary(engine);
    const counts = takeCounts(engine);
    const isUsual =
      counts.ports.every(({ dropped }) => !dropped.late) &&
      engine.stage.tally?.isUsual(counts.tally, counts.ports) !== false;
    if (!end || !isUsual || this.copy.hasNews || JSON.stringify(end.columns) !== JSON.stringify(guess.columns))
      return undefined;
    return { guess, lines, end, counts, pieces: this.output.pieces };
  }

  private renew(): EngineCopy {
    this.copy.close();
    return (this.copy = new EngineCopy(this.plan, this.setup, this.output));
  }
}
