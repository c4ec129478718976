import { uptime } from "../../core/uptime.js";
import { count, formatBytes } from "../../core/words.js";
import type { Outputs } from "../../io/outputs.js";
import { isTerminal } from "../../io/terminal.js";
import type { Engine } from "../engine.js";
import type { StepContext } from "../step-context.js";
import type { Stats } from "./stats.js";

const FIRST_SHOWN_MILLISECONDS = 1000;
const REFRESH_MILLISECONDS = 250;

export interface Headway {
  bytes: number;
  rows: number;
}

/** The line that shows, on a terminal, how far a long run has come. */
export class Progress {
  private readonly start = uptime();
  private due = this.start + FIRST_SHOWN_MILLISECONDS;
  private shownRows: number | undefined;

  constructor(
    private readonly show: (text: string) => void,
    private readonly steps: readonly { context: StepContext; engine: Engine | undefined }[],
    private readonly outputs: Outputs,
  ) {}

  get seconds(): number {
    return (uptime() - this.start) / 1000;
  }

  /** Milliseconds until the line should change, so that a live run that falls silent shows its last rows. */
  remaining(): number {
    return this.isInTheWay || this.measure().rows === this.shownRows ? Infinity : this.due - uptime();
  }

  update(): void {
    if (uptime() < this.due || this.isInTheWay) return;
    this.due = uptime() + REFRESH_MILLISECONDS;
    const headway = this.measure();
    this.shownRows = headway.rows;
    this.show(progressLine(headway, this.totalBytes, this.seconds));
  }

  summary(stats: readonly Stats[], done: string): string | undefined {
    const inputs = this.steps.flatMap(({ context }, step) =>
      context.inputs.flatMap(({ channel, plan }) => (channel ? [] : stats[step].inputs[plan.name])),
    );
    const read = inputs.reduce((sum, { rows }) => sum + rows, 0);
    return this.isInTheWay ? undefined : `read ${count(read, "row")}, ${done}, in ${this.seconds.toFixed(1)} s`;
  }

  /** Whether the data goes to the terminal too. */
  private get isInTheWay(): boolean {
    return this.outputs.all.some(({ location }) => location.descriptor === 1) && isTerminal(1);
  }

  /** It is known only for plain, regular files. */
  private get totalBytes(): number | undefined {
    const inputs = this.steps.flatMap(({ context }) => context.inputs.filter(({ channel }) => !channel));
    const locations = inputs.flatMap((input) => input.locations);
    if (inputs.some(({ isLive }) => isLive) || locations.some(({ path }) => /\.(gz|zst)$/.test(path))) return undefined;
    const skipped = inputs.flatMap(({ positions }) => positions).reduce((sum, position) => sum + position, 0);
    return locations.reduce((sum, { size }) => sum + size, -skipped);
  }

  private measure(): Headway {
    const readers = this.steps.flatMap(({ engine }) => engine?.readers.filter(({ input }) => !input.channel) ?? []);
    return {
      bytes: readers.reduce((sum, { bytesRead }) => sum + bytesRead, 0),
      rows: readers.reduce((sum, { ingester }) => sum + ingester.accounts.taken, 0),
    };
  }
}

export function progressLine({ bytes, rows }: Headway, totalBytes: number | undefined, seconds: number): string {
  const parts = [count(rows, "row"), `${formatBytes(bytes / seconds)}/s`];
  if (!totalBytes || bytes === 0 || bytes > totalBytes) return parts.join("  ");
  const left = Math.ceil(((totalBytes - bytes) / bytes) * seconds);
  const clock = `${Math.floor(left / 60)}:${String(left % 60).padStart(2, "0")}`;
  return [`${Math.floor((bytes / totalBytes) * 100)}%`, ...parts, `${clock} left`].join("  ");
}
