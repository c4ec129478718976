// The lines at the top of a table, read only as far as they are asked for.
import type { Head, ReadOptions } from "../dialect.js";
import type { Notice } from "../source.js";
import { isCommentLike, isEmptyRow, type Line, linesOf } from "./lines.js";
import { type Quoting, type Split, split } from "./split.js";

/** Past this many comments, only those that could be a header are kept: those that speak of time, and the last of a run. */
const MOST_COMMENTS = 1000;
const LAST_COMMENTS = 20;
const SPEAKS_OF_TIME = /time|date|year|\bts?\b/i;

/** Thrown when a line is asked for that has not arrived, so that no decision rests on where a chunk ended. */
export class TextNeeded extends Error {}

export class Top {
  /** The lines that have something on them, as far as they have been read. */
  readonly lines: Line[] = [];
  /** Lines that are neither header nor data, whatever they hold. */
  readonly passed: Line[] = [];
  /** The delimiter that a first line like `sep=;` gives. */
  hint: string | undefined;
  /** What must be said of a table that was taken for settings. */
  guess: Notice | undefined;
  /** How much of the text has been looked at. */
  extent = 0;
  private readonly source: Generator<Line>;

  constructor(
    readonly head: Head,
    readonly options: ReadOptions,
  ) {
    this.source = this.thinned();
  }

  /** Nothing, past the end of the file. */
  line(index: number): Line | undefined {
    while (this.lines.length <= index) {
      const next = this.source.next();
      if (next.done) return undefined;
      this.lines.push(next.value);
    }
    return this.lines[index];
  }

  /** Every line that has something on it, with no comment left out. */
  *everyLine(): Generator<Line> {
    const { head, options } = this;
    for (const line of linesOf(head, options)) {
      const hint = line.number === 1 ? /^"?sep=(.)"?[\s,;|]*$/i.exec(line.text)?.[1] : undefined;
      const isPassed = hint !== undefined || line.number < (options.headerRow ?? 0) || /^```\w*$/.test(line.text);
      if (isPassed && line.end > this.extent) this.passed.push(line);
      this.hint ??= hint;
      this.extent = Math.max(this.extent, line.end);
      if (!isPassed && !isEmptyRow(line.text)) yield line;
    }
    this.extent = head.text.length;
    if (!head.ended) throw new TextNeeded();
  }

  private *thinned(): Generator<Line> {
    const { time } = this.options;
    const held: Line[] = [];
    let kept = 0;
    for (const line of this.everyLine()) {
      if (!isCommentLike(line) || kept < MOST_COMMENTS) {
        kept += Number(isCommentLike(line));
        yield* held.splice(0);
        yield line;
      } else if (held.push(line) > LAST_COMMENTS) {
        const oldest = held.shift() as Line;
        const mayBeHeader = SPEAKS_OF_TIME.test(oldest.text) || (time !== undefined && oldest.text.includes(time));
        if (mayBeHeader && kept++ < MOST_COMMENTS * 2) yield oldest;
      }
    }
    yield* held;
  }
}

/** The top of a table under one syntax. */
export class Splits {
  readonly options: ReadOptions;
  readonly syntax: Quoting;
  private readonly splits: Split[] = [];

  constructor(
    readonly top: Top,
    readonly delimiter: string,
    arrow?: true,
  ) {
    this.options = top.options;
    this.syntax = { delimiter, arrow, ignoresQuotes: top.options.ignoresQuotes };
  }

  /** A line that is known to be there. */
  at(index: number): Split {
    return (this.splits[index] ??= split(this.top.lines[index], this.syntax));
  }

  indexOf({ number }: Line): number {
    return this.top.lines.findLastIndex((line) => line.number === number);
  }

  /** The lines from `start` up to `end`, which have been read. */
  slice(start: number, end: number): Split[] {
    return Array.from({ length: end - start }, (_, index) => this.at(start + index));
  }

  /** Up to `most` lines after one, comments aside. Each is waited for only when it is taken. */
  *after(index: number, most: number): Generator<Split, undefined> {
    for (let line, taken = 0; taken < most && (line = this.top.line(++index));) {
      if (isCommentLike(line)) continue;
      taken++;
      yield this.at(index);
    }
  }
}
