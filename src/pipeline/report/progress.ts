import type { Diagnostics } from "../../core/diagnostics.js";
import { count, formatBytes } from "../../core/words.js";

const FIRST_SHOWN_MILLISECONDS = 1000;
const REFRESH_MILLISECONDS = 250;

export interface Headway {
  bytes: number;
  rows: number;
}

/** The line that shows, on a terminal, how far a long run has come. */
export class Progress {
  private readonly start = performance.now();
  private due = this.start + FIRST_SHOWN_MILLISECONDS;
  private shownRows: number | undefined;

  /** `totalBytes` is known only for plain, regular files. */
  constructor(
    private readonly diagnostics: Diagnostics,
    private readonly totalBytes: number | undefined,
    private readonly measure: () => Headway,
  ) {}

  get seconds(): number {
    return (performance.now() - this.start) / 1000;
  }

  /** Milliseconds until the line should change, so that a live run that falls silent shows its last rows. */
  remaining(): number {
    return this.measure().rows === this.shownRows ? Infinity : this.due - performance.now();
  }

  update(): void {
    if (performance.now() < this.due) return;
    this.due = performance.now() + REFRESH_MILLISECONDS;
    const headway = this.measure();
    this.shownRows = headway.rows;
    this.diagnostics.status(progressLine(headway, this.totalBytes, this.seconds));
  }
}

export function progressLine({ bytes, rows }: Headway, totalBytes: number | undefined, seconds: number): string {
  const parts = [count(rows, "row"), `${formatBytes(bytes / seconds)}/s`];
  if (!totalBytes || bytes === 0 || bytes > totalBytes) return parts.join("  ");
  const left = Math.ceil(((totalBytes - bytes) / bytes) * seconds);
  const clock = `${Math.floor(left / 60)}:${String(left % 60).padStart(2, "0")}`;
  return [`${Math.floor((bytes / totalBytes) * 100)}%`, ...parts, `${clock} left`].join("  ");
}
