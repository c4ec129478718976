// What a run owns, and shares among its steps.
import { setMaxListeners } from "node:events";
import { availableParallelism } from "node:os";
import type { Problem } from "../core/problem.js";
import { Arena } from "../core/rows/arena.js";
import { SecondThread } from "../core/second-thread/second-thread.js";
import { THRESHOLDS } from "../core/thresholds.js";
import { ScanAhead } from "../formats/text/scan-ahead.js";
import { Recordings } from "../inputs/recordings/recordings.js";
import { Background } from "../io/background.js";
import { Notifier } from "../io/notifier.js";
import type { PipeThreadWatcher } from "../io/read-stream.js";
import type { Limits } from "../plan/plan.js";

/** Node's own pool of threads for I/O. */
const POOL_THREADS = 4;
/** Each costs memory, and with more than these the output is mostly the limit. */
const USUAL_MOST_JOBS = 8;

export class Resources {
  readonly arena = new Arena();
  /** The most threads that may be at work. */
  readonly jobs: number;
  readonly background: Background;
  readonly secondThread: SecondThread | undefined;
  readonly scanAhead: ScanAhead | undefined;
  readonly onPipeThread: PipeThreadWatcher | undefined;
  /** Set once the run has been asked to end early. */
  isInterrupted = false;
  private partitionThreadCount = 0;
  private hasPipeThread = false;
  private readonly stopper = new AbortController();
  private readonly closer = new AbortController();
  private readonly notifiers: Notifier[] = [];
  private readonly releases: (() => Promise<void> | void)[] = [];

  constructor(jobs = Infinity) {
    setMaxListeners(0, this.stop, this.closed);
    this.arena.skipTo(THRESHOLDS.firstAddress);
    this.jobs = jobs < Infinity ? jobs : Math.min(availableParallelism(), USUAL_MOST_JOBS);
    // Scanning and sorting gain most from a thread, so they get the second, and I/O gets any beyond that.
    this.secondThread = this.jobs > 1 ? new SecondThread(this.arena) : undefined;
    this.scanAhead = this.secondThread && new ScanAhead(this.secondThread);
    this.background = new Background(Math.min(Math.max(jobs - 2, 0), POOL_THREADS));
    if (this.jobs > 1)
      this.onPipeThread = (isRunning) => {
        this.hasPipeThread = isRunning;
        this.restOrScan();
      };
  }

  /** Raised when no more is to be taken from pipes. */
  get stop(): AbortSignal {
    return this.stopper.signal;
  }

  get closed(): AbortSignal {
    return this.closer.signal;
  }

  /** The second thread, unless others have all the jobs now. */
  get spareThread(): SecondThread | undefined {
    return 1 + this.partitionThreadCount + Number(this.hasPipeThread) < this.jobs ? this.secondThread : undefined;
  }

  /** Each warning is passed on once. */
  recordingsWithin(limits: Limits, warn: (problem: Problem) => void): Recordings {
    const said = new Set<string>();
    const recordings = new Recordings({
      ...limits,
      arena: this.arena,
      closed: this.closed,
      spareThread: () => this.spareThread,
      warn(problem) {
        if (!said.has(problem.cause)) warn(problem);
        said.add(problem.cause);
      },
    });
    this.onClose(() => {
      recordings.close();
    });
    return recordings;
  }

  /** Each step waits on one of its own. */
  newNotifier(): Notifier {
    return this.notifiers[this.notifiers.push(new Notifier()) - 1];
  }

  readonly notifyAll = (): void => {
    for (const notifier of this.notifiers) notifier.notify();
  };

  /** While so many threads beside the main one work on partitions, any jobs that are left over only write. */
  set partitionThreads(count: number) {
    if (count > 0) this.background.yieldCores(this.jobs - 1 - count);
    else this.background.regainCores();
    this.partitionThreadCount = count;
    this.restOrScan();
  }

  /** Scanning ahead gains nothing where other threads have all the cores. */
  private restOrScan(): void {
    if (this.scanAhead) this.scanAhead.isResting = this.partitionThreadCount > 0 || !this.spareThread;
  }

  interrupt(): void {
    this.isInterrupted = true;
    this.stopper.abort();
    this.notifyAll();
  }

  onClose(release: () => Promise<void> | void): void {
    this.releases.push(release);
  }

  /** Gives back files, locks, threads and memory. */
  async close(): Promise<void> {
    this.stopper.abort();
    this.closer.abort();
    for (const release of this.releases.splice(0).reverse()) await release();
    await this.secondThread?.close();
    this.arena.release();
  }
}
