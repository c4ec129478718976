import type { Diagnostics } from "../core/diagnostics.js";
import { UsageError } from "../core/errors.js";
import type { Problem } from "../core/problem.js";
import type { RowStore } from "../core/rows/store.js";
import { THRESHOLDS } from "../core/thresholds.js";
import type { InputAccounts } from "../inputs/accounts.js";
import { type Consumer, Ingester } from "../inputs/ingester.js";
import { Input } from "../inputs/input.js";
import { Reader } from "../inputs/reader.js";
import { openParts } from "../inputs/recordings/parts.js";
import { SORT_BYTES, Sorter } from "../inputs/sort/sorter.js";
import type { Timing } from "../inputs/time/timing.js";
import type { Channel } from "../io/channel.js";
import { STANDARD_STREAM } from "../io/location.js";
import type { Notifier } from "../io/notifier.js";
import { isTerminal } from "../io/terminal.js";
import { writesParquet } from "../outputs/destinations.js";
import { limitsOf, type Plan } from "../plan/plan.js";
import { bytesOf, Threads, threadsFor } from "./partitions/threads.js";
import type { Resources } from "./resources.js";

const LEAST_CHUNK_BYTES = 1 << 14;

/** What one step has around it, before and after its engine is made: its plan, its inputs, and the run's resources. */
export class StepContext {
  readonly notifier: Notifier;
  readonly inputs: Input[];
  /** Whether the end of input is only a pause. */
  readonly pauses: boolean;
  /** Whether a later run could read all the inputs of the chain again. */
  canGoBack = false;
  /** Whether warnings about rows wait for the end of the run. */
  holdsWarnings = false;
  /** For each port, what the last save noted of a time that may be wild. */
  leaps: (string | null)[] = [];
  /** Those that work on partitions of its inputs. */
  threads: Threads | undefined;

  constructor(
    readonly plan: Plan,
    readonly resources: Resources,
    readonly diagnostics: Diagnostics,
    /** From the step before, in place of standard input. */
    readonly channel?: Channel,
  ) {
    const { arena, background, closed, onPipeThread, scanAhead, stop } = resources;
    const { append, finish, follow, state } = plan.options;
    if ((append || follow || state !== undefined) && writesParquet(plan))
      throw new UsageError(
        `Parquet is written only once all its rows are known, so it cannot go with ${append ? "--append" : follow ? "--follow" : "--state"}`,
        "Write CSV or NDJSON, and convert that when it is complete: streamop select FILE -o FILE.parquet",
      );
    const notifier = (this.notifier = resources.newNotifier());
    const pauses = (this.pauses = state !== undefined && !finish);
    const share = 2 ** Math.floor(22 - Math.log2(plan.inputs.length));
    const chunkBytes = Math.min(THRESHOLDS.chunkBytes, Math.max(LEAST_CHUNK_BYTES, share));
    const settings = {
      arena,
      background,
      chunkBytes,
      closed,
      follows: follow,
      notifier,
      onPipeThread,
      pauses,
      scanAhead,
      stop,
    };
    this.inputs = plan.inputs.map(
      (input, index) => new Input(index, input, settings, input.files[0] === STANDARD_STREAM ? channel : undefined),
    );
    for (const input of this.inputs) resources.onClose(() => input.close());
  }

  /** To be called before any input is read. */
  async openInputs(): Promise<void> {
    const { diagnostics, inputs, plan, resources } = this;
    const warn = ({ cause, fix }: Problem) => {
      diagnostics.warn(cause, fix);
    };
    await openParts(plan, inputs, resources.recordingsWithin(limitsOf(plan.options), warn));
    for (const input of inputs) {
      const untold = await input.orderFiles();
      if (untold !== undefined)
        diagnostics.note(
          `reading the files of ${input.plan.name} in the order in which they were last written, as the first time of ${untold} does not tell its place`,
        );
    }
  }

  /** They take a while to start, so that is done before the inputs are probed. */
  startThreads(writesBytes: boolean): void {
    const { inputs, plan, resources } = this;
    const count = writesBytes ? threadsFor(plan, inputs, resources.jobs) : 0;
    if (count > 0) this.threads = new Threads(resources, count, this.notifier.notify);
    // A run that goes on from a state may have little left to read.
    else if (plan.options.state === undefined) resources.scanAhead?.expect(bytesOf(inputs));
  }

  get isLive(): boolean {
    return this.inputs.some(({ isLive }) => isLive);
  }

  get isInterrupted(): boolean {
    return this.resources.isInterrupted;
  }

  /** A user who gave no file may think that the command hangs. */
  noteIfTyping(): void {
    const { name } = this.plan.command;
    if (!this.inputs.some(({ locations }) => locations.at(0)?.descriptor === 0) || !isTerminal(0)) return;
    this.diagnostics.note(
      `${name} is waiting for CSV or NDJSON on standard input. End it with Ctrl-D, or see streamop ${name} --help.`,
    );
  }

  /** Whether an input must be sorted because it is newest-first. */
  reverses({ profile }: Input): boolean {
    return profile?.newestFirst === true && !this.plan.command.ignoresOrder?.(this.plan);
  }

  openReader(input: Input, store: RowStore, parts: IngesterParts): Reader {
    const { follow, sort, state } = this.plan.options;
    if (this.reverses(input) && (follow || state !== undefined)) {
      throw new UsageError(
        `${input.locations[0].label} is newest-first, and sorting cannot go with --state or --follow`,
        "Sort it in a run of its own first.",
      );
    }
    const sortBytes = Math.min(SORT_BYTES, this.plan.mostBufferBytes) / this.inputs.length;
    const sorter = sort || this.reverses(input) ? new Sorter(store, sortBytes, this.resources.secondThread) : undefined;
    const ingester = new Ingester(store.schemas, parts.accounts, parts.consumer, parts.timing, sorter);
    const reader = new Reader(input, ingester, store, { pauses: this.pauses, keepsBookmarks: state !== undefined });
    this.resources.onClose(() => {
      reader.dispose();
    });
    return reader;
  }
}

interface IngesterParts {
  accounts: InputAccounts;
  consumer: Consumer;
  timing: Timing;
}
