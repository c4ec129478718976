// Hands the last step's records to the program, in place of writing them.
import { refuseFirst, UsageError } from "../../core/errors.js";
import type { Sink, SinkContext } from "../../formats/sink.js";
import { STANDARD_STREAM } from "../../io/location.js";
import { Notifier } from "../../io/notifier.js";
import { type Destination, requestsOf } from "../../outputs/destinations.js";
import type { Downstream } from "../../pipeline/downstream.js";
import type { Plan } from "../../plan/plan.js";
import { execute, planCalls } from "./execute.js";
import type { StepCall } from "./pipeline.js";
import { checkRunOptions, onAbort } from "./program.js";
import type { DataRecord, RunOptions } from "./terms.js";
import { JsonLines, parseRecord } from "./values.js";

const MOST_WAITING_CHARACTERS = 1 << 18;

export async function* recordsOf(
  calls: readonly StepCall[],
  options: RunOptions,
  closed: AbortSignal,
): AsyncGenerator<DataRecord, void> {
  const { onWarning, signal } = checkRunOptions(options);
  const plans = await planCalls(calls, "outputFormat", "ndjson");
  checkWritesNoData(plans[plans.length - 1]);
  if (!plans[0].options.follow) signal?.throwIfAborted();
  if (closed.aborted || signal?.aborted) return;
  const queue = new RecordQueue();
  const stopper = new AbortController();
  const leave = () => {
    queue.abandon();
    stopper.abort(signal?.reason);
  };
  // A followed file ends by an abort, and what has been read of it is still to be had.
  const stop = () => {
    if (plans[0].options.follow) stopper.abort();
    else leave();
  };
  const forget = onAbort(signal, stop);
  closed.addEventListener("abort", leave);
  const running = execute(plans, { onWarning, signal: stopper.signal }, queue.connect);
  const ended = running.then(queue.end, queue.end).finally(forget);
  try {
    for (let lines; (lines = await queue.take());) {
      for (const line of lines) if (!queue.isAbandoned) yield parseRecord(line);
    }
    if (!plans[0].options.follow) signal?.throwIfAborted();
    if (!(closed.aborted as boolean)) await running;
  } finally {
    leave();
    await ended;
  }
}

function checkWritesNoData(plan: Plan): void {
  const { outDir, spreadsheet, state } = plan.options;
  const requests = requestsOf(plan);
  if (plan.command.draws) throw new UsageError(`${plan.command.name} gives no records`, "Use writeTo().");
  refuseFirst([
    [
      outDir !== undefined || requests.length > 1 || requests[0].path !== STANDARD_STREAM,
      "records() takes the place of output and outDir",
      'Use writeTo() for files. output: "PORT=-" gives the records of one port.',
    ],
    [
      spreadsheet || plan.raw.outputFormat?.some((format) => format !== "ndjson"),
      "records() gives objects, so outputFormat and spreadsheet do not apply",
      "Leave them out, or use writeTo().",
    ],
    [
      state !== undefined,
      "records() cannot go with state, as a record that was never taken would count as written",
      "Use writeTo(), or leave it out.",
    ],
  ]);
}

class RecordQueue implements Downstream {
  isAbandoned = false;
  private hasEnded = false;
  private readonly arrivals = new Notifier();
  private readonly lines = new JsonLines(this.arrivals.notify);
  private notifyRun: (() => void) | undefined;

  get isCongested(): boolean {
    return !this.isAbandoned && this.lines.waiting > MOST_WAITING_CHARACTERS;
  }

  readonly connect = (notify: () => void): Downstream => {
    this.notifyRun = notify;
    return this;
  };

  readonly end = (): void => {
    this.hasEnded = true;
    this.arrivals.notify();
  };

  abandon(): void {
    this.isAbandoned = true;
    this.notifyRun?.();
  }

  /** Nothing once the run has ended and all its lines are taken. */
  async take(): Promise<string[] | undefined> {
    for (;;) {
      const lines = this.lines.take();
      this.notifyRun?.();
      if (lines.length > 0) return lines;
      if (this.hasEnded) return undefined;
      await this.arrivals.wait();
    }
  }

  openSink({ format }: Destination, context: SinkContext): Sink {
    return format.open(this.lines, context);
  }

  begin(): void {
    // There is no file to open.
  }

  send(): void {
    // Each write is passed on at once.
  }

  check(): void {
    // Taking a record cannot fail.
  }
}
