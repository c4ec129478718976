// The terminal, and standard error, where all goes that is not data.
import type { Writable } from "node:stream";
import { styleText } from "node:util";
import type { Reporter, Severity } from "../core/diagnostics.js";
import type { StandardWriter } from "../io/stream-targets.js";
import { isTerminal } from "../io/terminal.js";
import { PLAIN_SCREEN, type Screen } from "../outputs/figure/text.js";

export type Style = Parameters<typeof styleText>[0];

const STYLES: Record<Severity, Style> = { note: "cyan", warning: "yellow", error: "red" };

/** Colours text if it is for a terminal whose user has not asked for none. */
export function painterFor(isTerminal: boolean): (style: Style, text: string) => string {
  const isColoured = isTerminal && wantsColour();
  return (style, text) => (isColoured ? styleText(style, text, { validateStream: false }) : text);
}

function wantsColour(): boolean {
  return !process.env.NO_COLOR && process.env.TERM !== "dumb";
}

/** A figure that is piped to a pager still has the size of the terminal. */
export function screen(): Screen {
  const terminal = isTerminal(1) ? process.stdout : isTerminal(2) ? process.stderr : undefined;
  const stated = (text = "") => (/^[1-9]\d{0,3}$/.test(text) ? Number(text) : undefined);
  return {
    columns: stated(process.env.COLUMNS) ?? (terminal?.columns || PLAIN_SCREEN.columns),
    rows: stated(process.env.LINES) ?? (terminal?.rows || PLAIN_SCREEN.rows),
    paint: isTerminal(1) && wantsColour() ? painterFor(true) : undefined,
  };
}

export const writeStandard: StandardWriter = (descriptor, bytes, done) => {
  writeShared(descriptor === 1 ? process.stdout : process.stderr, bytes, done);
};

const ignoreError = () => undefined;

/** Tells only `done` of a failure, and leaves no listener behind on a stream that a program may share. */
function writeShared(stream: Writable, data: string | Uint8Array, done: (error?: Error | null) => void): void {
  stream.write(data, (error) => {
    // The event follows this call.
    if (error) stream.off("error", ignoreError).once("error", ignoreError);
    done(error);
  });
}

export class StandardError implements Reporter {
  readonly isTerminal = isTerminal(2);
  private hasStatusLine = false;
  private written: Promise<unknown> | undefined;

  report(severity: Severity, message: string, details: string[]): void {
    const lead = painterFor(this.isTerminal)(
      STYLES[severity],
      severity === "error" ? "streamop:" : `streamop: ${severity}:`,
    );
    this.print(`${lead} ${[message, ...details].join("\n  ")}\n`);
  }

  /** A line that the next one replaces. */
  readonly showStatus = (text: string): void => {
    this.print(text && text.slice(0, (process.stderr.columns || 80) - 1));
    this.hasStatusLine = text !== "";
  };

  print(text: string): void {
    const whole = (this.hasStatusLine ? "\r\x1b[K" : "") + text;
    this.hasStatusLine = false;
    if (whole === "") return;
    // A message that cannot be shown is no reason to stop.
    this.written = new Promise((resolve) => {
      writeShared(process.stderr, whole, resolve);
    });
  }

  async flush(): Promise<void> {
    await this.written;
  }
}
