// Notes, warnings and errors: all that a run says, other than its data.
import { printable } from "./words.js";

export type Severity = "note" | "warning" | "error";

/** Where diagnostics go. Their text is safe for a terminal. */
export interface Reporter {
  report(severity: Severity, message: string, details: string[]): void;
}

/** A sentence to follow some advice, if that cannot simply be taken. */
export type Caveat = (advice: string, isFailure: boolean) => string | undefined;

const MOST_CHARACTERS = 2000;

export class Diagnostics {
  constructor(
    private readonly reporter: Reporter,
    private readonly isQuiet = false,
    private readonly caveat?: Caveat,
  ) {}

  note(text: string, ...details: (string | undefined)[]): void {
    if (!this.isQuiet) this.say("note", text, details);
  }

  warn(text: string, ...details: (string | undefined)[]): void {
    if (!this.isQuiet) this.say("warning", text, details);
  }

  fail(text: string, ...details: (string | undefined)[]): void {
    this.say("error", text, details);
  }

  /** Advice comes last in a message. Any line may quote data, so none is passed on unescaped. */
  private say(severity: Severity, text: string, details: (string | undefined)[]): void {
    const caveat = this.caveat?.(details.at(-1) ?? text, severity === "error");
    const lines = [...details, caveat].flatMap((detail) => (detail ? detail.split(/\n {2}/) : []));
    this.reporter.report(
      severity,
      printable(text, MOST_CHARACTERS),
      lines.map((line) => printable(line, Infinity)),
    );
  }
}
