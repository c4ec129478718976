// What is said of one input's rows, once for each topic.
import type { Diagnostics } from "../core/diagnostics.js";

export interface InputWarning {
  topic: string;
  /** Nothing for a warning about no one file, or no one row. */
  file?: string;
  line?: number | undefined;
  cause: string;
  details: (string | undefined)[];
  isNote?: boolean;
}

type Place = Pick<InputWarning, "file" | "line">;

/**
 * Each stage works through a batch before the next begins, so the order in which they find things depends on the batches,
 * and so on the threads. Warnings that are held are given in the order of their rows.
 */
export class InputWarnings {
  private readonly held = new Map<string, InputWarning>();
  /** Numbered in the order of reading. */
  private readonly files = new Map<string | undefined, number>();

  constructor(
    private readonly diagnostics: Diagnostics,
    private readonly topics: Set<string>,
    private readonly holds: boolean,
  ) {}

  beginFile(file: string): void {
    if (this.holds && !this.files.has(file)) this.files.set(file, this.files.size);
  }

  has(topic: string): boolean {
    return this.topics.has(topic);
  }

  /** It takes the first of each topic, and one about an earlier row than the one that is held. */
  wouldTake(topic: string, place: Place): boolean {
    const rival = this.held.get(topic);
    return !this.topics.has(topic) || (rival !== undefined && this.compare(place, rival) < 0);
  }

  add(warning: InputWarning): void {
    if (!this.wouldTake(warning.topic, warning)) return;
    this.topics.add(warning.topic);
    if (this.holds) this.held.set(warning.topic, warning);
    else this.say(warning);
  }

  /** Gives those that are held. */
  release(): void {
    const held = [...this.held.values()];
    this.held.clear();
    held.sort((one, other) => this.compare(one, other) || (one.topic < other.topic ? -1 : 1));
    for (const warning of held) this.say(warning);
  }

  private compare(one: Place, other: Place): number {
    const numberOf = ({ file }: Place) => this.files.get(file) ?? this.files.size;
    return numberOf(one) - numberOf(other) || (one.line ?? 0) - (other.line ?? 0);
  }

  private say({ cause, details, file, isNote, line }: InputWarning): void {
    const text = file === undefined ? cause : `${file}${line === undefined ? "" : `:${line}`}: ${cause}`;
    if (isNote) this.diagnostics.note(text, ...details);
    else this.diagnostics.warn(text, ...details);
  }
}
