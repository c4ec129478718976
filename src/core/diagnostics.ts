import { styleText } from "node:util";
import { stateCaveat } from "../pipeline/report/state-caveat.js";
import type { Plan } from "../plan/plan.js";
import { BadRowError, StreamopError } from "./errors.js";
import { printable } from "./words.js";

export type Style = Parameters<typeof styleText>[0];

const MOST_CHARACTERS = 2000;

/** Colours text if it is for a terminal whose user has not asked for none. */
export function painterFor(isTerminal: boolean): (style: Style, text: string) => string {
  const { NO_COLOR, TERM } = process.env;
  const isColoured = isTerminal && !NO_COLOR && TERM !== "dumb";
  return (style, text) => (isColoured ? styleText(style, text, { validateStream: false }) : text);
}

/** Standard error, where all goes that is not data. */
export class Diagnostics {
  private hasStatusLine = false;
  private plan: Plan | undefined;
  private written: Promise<unknown> | undefined;

  constructor(
    readonly isTerminal: boolean,
    private readonly isQuiet: boolean,
  ) {}

  get showsStatus(): boolean {
    return this.isTerminal && !this.isQuiet;
  }

  /** Gives the plan's own warnings, and from now on fits advice to it. */
  begin(plan: Plan): void {
    for (const warning of plan.warnings) this.warn(warning);
    this.plan = plan;
  }

  note(text: string, ...details: (string | undefined)[]): void {
    if (!this.isQuiet) this.say("note", "cyan", [text, ...details]);
  }

  warn(text: string, ...details: (string | undefined)[]): void {
    if (!this.isQuiet) this.say("warning", "yellow", [text, ...details]);
  }

  fail(text: string, ...details: (string | undefined)[]): void {
    this.say(undefined, "red", [text, ...details]);
  }

  report(error: unknown): void {
    if (error instanceof BadRowError) this.fail(error.message, printable(error.text), error.fix);
    else if (error instanceof StreamopError) this.fail(error.message, error.fix);
    else
      this.fail(
        `unexpected error: ${error instanceof Error ? error.message : String(error)}`,
        process.env.STREAMOP_DEBUG && (error as Error).stack,
      );
  }

  /** A line that the next one replaces. */
  status(text: string): void {
    this.print(text.slice(0, (process.stderr.columns || 80) - 1));
    this.hasStatusLine = text !== "";
  }

  print(text: string): void {
    const whole = (this.hasStatusLine ? "\r\x1b[K" : "") + text;
    this.hasStatusLine = false;
    if (whole === "") return;
    // A message that cannot be shown is no reason to stop.
    if (!this.written) process.stderr.on("error", () => undefined);
    this.written = new Promise((resolve) => process.stderr.write(whole, resolve));
  }

  async flush(): Promise<void> {
    await this.written;
  }

  /** Advice comes last in a message. Any line may quote data, so none reaches the terminal unescaped. */
  private say(kind: string | undefined, style: Style, [first = "", ...details]: (string | undefined)[]): void {
    const lead = painterFor(this.isTerminal)(style, kind ? `streamop: ${kind}:` : "streamop:");
    const caveat = this.plan && stateCaveat(this.plan, details.at(-1) ?? first, kind === undefined);
    const lines = [...details, caveat].flatMap((detail) => (detail ? detail.split(/\n {2}/) : []));
    const shown = [printable(first, MOST_CHARACTERS), ...lines.map((line) => printable(line, Infinity))];
    this.print(`${lead} ${shown.join("\n  ")}\n`);
  }
}
