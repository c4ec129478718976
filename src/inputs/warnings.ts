// What is said of one input's rows, once for each topic.
import type { Diagnostics } from "../core/diagnostics.js";

export interface RowWarning {
  topic: string;
  file: string;
  line: number | undefined;
  cause: string;
  details: (string | undefined)[];
  isNote?: boolean;
}

/**
 * Each stage works through a batch before the next begins, so the order in which they find things depends on the batches,
 * and so on the threads. Warnings that are held are given in the order of their rows.
 */
export class InputWarnings {
  private readonly held = new Map<string, RowWarning>();

  constructor(
    private readonly diagnostics: Diagnostics,
    private readonly topics: Set<string>,
    private readonly holds: boolean,
  ) {}

  has(topic: string): boolean {
    return this.topics.has(topic);
  }

  /** Whether it is the first of its topic, or is about an earlier row than the one that is held. */
  wants(topic: string, file: string, line: number): boolean {
    const rival = this.held.get(topic);
    return !this.topics.has(topic) || (rival?.file === file && line < (rival.line ?? 0));
  }

  add(warning: RowWarning): void {
    this.topics.add(warning.topic);
    if (this.holds) this.held.set(warning.topic, warning);
    else this.say(warning);
  }

  /** Gives those that are held. */
  release(): void {
    for (const warning of [...this.held.values()].sort(byPlace)) this.say(warning);
    this.held.clear();
  }

  private say({ cause, details, file, isNote, line }: RowWarning): void {
    const text = `${file}${line === undefined ? "" : `:${line}`}: ${cause}`;
    if (isNote) this.diagnostics.note(text, ...details);
    else this.diagnostics.warn(text, ...details);
  }
}

/** What is about a whole file comes first, as it was found. */
function byPlace(one: RowWarning, other: RowWarning): number {
  if (one.file !== other.file) return one.file < other.file ? -1 : 1;
  if (one.line !== other.line || one.line === undefined) return (one.line ?? 0) - (other.line ?? 0);
  return one.topic < other.topic ? -1 : 1;
}
