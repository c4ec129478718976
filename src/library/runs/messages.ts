// Reads one file with no operator, and only as fast as its messages are taken.
import { Diagnostics } from "../../core/diagnostics.js";
import { UsageError } from "../../core/errors.js";
import { MOST_BATCH_BYTES, RowStore } from "../../core/rows/store.js";
import { Clock } from "../../core/time/clock.js";
import { TIME_UNITS, type TimeUnit } from "../../core/time/duration.js";
import { count } from "../../core/words.js";
import { InputAccounts } from "../../inputs/accounts.js";
import { checkApplicability } from "../../inputs/applicability.js";
import { Ingester } from "../../inputs/ingester.js";
import { Reader } from "../../inputs/reader.js";
import { timeSourceOf, timingOf } from "../../inputs/time/plan.js";
import { nextTurn } from "../../io/notifier.js";
import { settleInputs } from "../../pipeline/opening.js";
import { Resources } from "../../pipeline/resources.js";
import { StepContext } from "../../pipeline/step-context.js";
import type { Command } from "../../plan/command.js";
import { pick, single } from "../../plan/declare.js";
import { COMMON, READING } from "../../plan/options.js";
import { makePlan, type Plan } from "../../plan/plan.js";
import { oneOf } from "../../plan/values.js";
import type { Message } from "../message.js";
import { rawOptionsOf } from "./given.js";
import { MessageMaker } from "./message-maker.js";
import { checkIsObject, checkRunOptions, onAbort, reporterOf } from "./program.js";
import type { DataRecord, RunOptions } from "./terms.js";

export const MESSAGE_OPTIONS = {
  ...READING,
  ...pick(COMMON, "onError", "quiet", "maxRecord"),
  outputTime: single("UNIT", oneOf(TIME_UNITS), "the unit of the messages' times"),
};

const READ_MESSAGES: Command = {
  name: "readMessages",
  usage: "FILE",
  summary: "give the rows of a file as messages",
  description: "Gives every row, in the order of the file.",
  examples: [],
  options: MESSAGE_OPTIONS,
};

type Batches = AsyncGenerator<Message<DataRecord>[], void>;

export async function* messagesOf(
  file: unknown,
  options: RunOptions,
  closed: AbortSignal,
): AsyncGenerator<Message<DataRecord>, void> {
  if (typeof file !== "string") throw new UsageError("readMessages takes the path of one file");
  checkIsObject(options);
  const { onWarning, signal, ...given } = options;
  checkRunOptions({ onWarning, signal });
  const plan = makePlan({ command: READ_MESSAGES, files: [file], raw: rawOptionsOf(READ_MESSAGES, given) });
  signal?.throwIfAborted();
  if (closed.aborted) return;
  // Making objects takes far longer than scanning, so a second thread would gain nothing.
  const resources = new Resources(1);
  const batches = batchesOf(plan, resources, new Diagnostics(reporterOf(onWarning), plan.options.quiet));
  // The caller may never ask for another message, so this alone must give everything back.
  const stop = () => {
    resources.interrupt();
    batches.return().catch(() => undefined);
  };
  closed.addEventListener("abort", stop);
  const forget = onAbort(signal, stop);
  try {
    for await (const batch of batches) {
      for (const message of batch) {
        signal?.throwIfAborted();
        yield message;
      }
    }
    signal?.throwIfAborted();
  } finally {
    forget();
  }
}

async function* batchesOf(plan: Plan, resources: Resources, diagnostics: Diagnostics): Batches {
  try {
    const context = new StepContext(plan, resources, diagnostics);
    await context.openInputs();
    await settleInputs(context);
    if (!context.isInterrupted) yield* readBatches(context);
  } finally {
    await resources.close();
  }
}

async function* readBatches(context: StepContext): Batches {
  const store = new RowStore(context.resources.arena);
  const { maker, reader } = openReader(context, store);
  while (reader.status === "open" && !context.isInterrupted) {
    let hasStepped;
    try {
      hasStepped = reader.step(MOST_BATCH_BYTES);
    } finally {
      // The rows before a bad one are given before its error.
      yield maker.take();
    }
    store.clear();
    if (store.schemas.crowded) store.schemas.retireAllBut(new Set());
    if (!hasStepped) reader.input.queue.pull();
    await (hasStepped ? nextTurn() : context.notifier.wait());
  }
  const { invalid, plan } = reader.ingester.accounts;
  if (invalid > 0) context.diagnostics.warn(`${plan.files[0]}: ${count(invalid, "invalid row")} skipped in all`);
}

/** It has no sorter, so even a file that is newest-first keeps its order. */
function openReader({ diagnostics, inputs: [input], plan, resources }: StepContext, store: RowStore) {
  const profile = input.profile ?? {};
  const source = timeSourceOf(input.plan, profile);
  checkApplicability(plan, [profile], [source]);
  const clock = new Clock([source]);
  const timing = timingOf(input.plan, profile, clock, 0n);
  const unit = plan.options.outputTime as TimeUnit | undefined;
  const maker = new MessageMaker(store, { clock, isAsWritten: !timing.changesTimes, unit });
  const { schemas } = store;
  const { skipsBadRows } = input.plan.read;
  const accounts = new InputAccounts(input.plan, { diagnostics, schemas, rejects: undefined, skipsBadRows });
  const ingester = new Ingester(schemas, accounts, maker, timing, undefined);
  const reader = new Reader(input, ingester, store, { pauses: false, keepsBookmarks: false });
  resources.onClose(() => {
    reader.dispose();
  });
  return { maker, reader };
}
