import { setMaxListeners } from "node:events";
import { availableParallelism } from "node:os";
import { isatty } from "node:tty";
import type { Diagnostics } from "../core/diagnostics.js";
import { THRESHOLDS } from "../core/thresholds.js";
import { ScanAhead } from "../formats/text/scan-ahead.js";
import { Input } from "../inputs/input.js";
import { Background } from "../io/background.js";
import { Notifier } from "../io/notifier.js";
import type { Plan } from "../plan/plan.js";

const EXIT_CODES = { SIGINT: 130, SIGTERM: 143 };
/** Node's own pool of threads for I/O. */
const POOL_THREADS = 4;
const LEAST_CHUNK_BYTES = 1 << 14;

/** What every command has around it: its inputs, its threads, standard error, and the signals that may stop it. */
export class Session {
  readonly notifier = new Notifier();
  readonly inputs: Input[];
  readonly background: Background;
  /** Whether the end of input is only a pause. */
  readonly pauses: boolean;
  /** Set by the first signal. */
  interruption: number | undefined;
  private readonly stopper = new AbortController();

  constructor(
    readonly plan: Plan,
    readonly diagnostics: Diagnostics,
  ) {
    const { finish, follow, jobs = Infinity, state } = plan.options;
    const stop = this.stopper.signal;
    setMaxListeners(0, stop);
    // Scanning gains most from a thread, so it gets the second, and I/O gets any beyond that.
    const scanAhead = jobs > 1 && (jobs < Infinity || availableParallelism() > 1) ? new ScanAhead() : undefined;
    this.background = new Background(Math.min(Math.max(jobs - 2, 0), POOL_THREADS));
    this.pauses = state !== undefined && !finish;
    const chunkBytes = Math.min(
      THRESHOLDS.chunkBytes,
      Math.max(LEAST_CHUNK_BYTES, 2 ** Math.floor(22 - Math.log2(plan.inputs.length))),
    );
    const settings = {
      background: this.background,
      notifier: this.notifier,
      chunkBytes,
      follows: follow,
      pauses: this.pauses,
      stop,
    };
    this.inputs = plan.inputs.map(
      (input, index) => new Input(index, { ...input, read: { ...input.read, scanAhead } }, settings),
    );
  }

  get isLive(): boolean {
    return this.inputs.some(({ isLive }) => isLive);
  }

  /** A user who gave no file may think that the command hangs. */
  noteIfTyping(): void {
    const { command } = this.plan;
    if (!this.inputs.some(({ locations }) => locations[0].descriptor === 0) || !isatty(0)) return;
    this.diagnostics.note(
      `${command} is waiting for CSV or NDJSON on standard input. End it with Ctrl-D, or see streamop ${command} --help.`,
    );
  }

  /** The first signal asks for a clean end, and the second ends the process at once. */
  listenForSignals(): void {
    for (const [signal, code] of Object.entries(EXIT_CODES)) {
      process.on(signal, () => {
        if (this.interruption) process.exit(code);
        this.interruption = code;
        this.stopper.abort();
        this.notifier.notify();
      });
    }
  }
}
