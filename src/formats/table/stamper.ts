import type { Arena } from "../../core/rows/arena.js";
import type { ReadOptions } from "../dialect.js";
import type { Notice } from "../source.js";
import type { LineRewriter } from "../text/rewriting.js";
import { nextStamp } from "../time/stamps.js";
import { PlainStamper } from "./plain-stamper.js";
import { isValue } from "./split.js";

export interface SavedStamper {
  lines: number;
  isQuoted: boolean;
  /** From the first line that has cells. */
  top?: { delimiter: string; headerRow: number; width: number; header?: string };
}

const DELIMITERS = ["\t", ";", "|", ","];
const LINE = /([^\r\n]*)(\r\n?|\n|$)/y;

/** Gives a table a first column for --stamp. With no time to go by, the header is a first line that has no number. */
export class TableStamper implements LineRewriter {
  private state: SavedStamper = { lines: 0, isQuoted: false };

  constructor(
    private readonly arena: Arena,
    private readonly options: ReadOptions,
    private readonly notify: (notice: Notice) => void,
  ) {}

  get reading(): Partial<ReadOptions> {
    const { names } = this.options;
    const { delimiter, headerRow } = this.state.top ?? {};
    const time = headerRow === 0 && !names ? "1" : "time";
    return { format: "table", delimiter, headerRow, time, names: names && ["time", ...names.map(this.rename)] };
  }

  rewrite(lines: Buffer, emit: (text: Buffer) => void): void {
    const { arena, options, state } = this;
    let plain: PlainStamper | undefined;
    let text: string | undefined;
    for (let at = 0; at < lines.length;) {
      if (state.top && !state.isQuoted) {
        plain ??= new PlainStamper(arena, lines, { ...state.top, ignoresQuotes: options.ignoresQuotes });
        if ((at = plain.stamp(at, emit)) === lines.length) break;
      }
      LINE.lastIndex = at;
      const [whole, line, end] = LINE.exec((text ??= lines.toString("latin1"))) as string[];
      emit(Buffer.from(this.stamp(line) + end, "latin1"));
      at += whole.length;
    }
    state.lines += plain?.count ?? 0;
    plain?.dispose();
  }

  save(): SavedStamper {
    return { ...this.state };
  }

  load(saved: SavedStamper): void {
    this.state = { ...saved };
  }

  private readonly rename = (name: string): string => (name === "time" ? `${this.options.inputName}.time` : name);

  private stamp(line: string): string {
    const { options, state } = this;
    const goesOn = state.isQuoted;
    const isAbove = ++state.lines < (options.headerRow ?? 0);
    if (!goesOn && (isAbove || (this.isNoRow(line) && state.lines !== options.headerRow))) return line;
    const { delimiter, header } = (state.top ??= this.topAt(line));
    state.isQuoted = !options.ignoresQuotes && endsInQuotes(goesOn ? `"${line}` : line, delimiter);
    if (goesOn) return line;
    if (line !== header) return nextStamp() + delimiter + line;
    const renamed = Buffer.from(`"${this.rename("time").replaceAll('"', '""')}"`).toString("latin1");
    return ["time", ...line.split(delimiter).map((cell) => (/^\s*"?time"?\s*$/.test(cell) ? renamed : cell))].join(
      delimiter,
    );
  }

  /** With no time to tell them by, `#ops,1` is a row if it fits the table, and `# ops` is a comment. */
  private isNoRow(line: string): boolean {
    const { top } = this.state;
    if (!/^[#%]/.test(line)) return /^\s*$/.test(line);
    return !top || /^[#%]+( |$)/.test(line) || this.unquoted(line).split(top.delimiter).length !== top.width;
  }

  private unquoted(line: string): string {
    return this.options.ignoresQuotes ? line : line.replace(/"[^"]*"/g, "");
  }

  private topAt(line: string): NonNullable<SavedStamper["top"]> {
    const bare = this.unquoted(line);
    const {
      decimal,
      headerRow,
      delimiter = DELIMITERS.find((mark) => mark !== decimal && bare.includes(mark)) ?? (decimal === "," ? ";" : ","),
    } = this.options;
    const width = bare.split(delimiter).length;
    const hasNumber = line.split(delimiter).some((cell) => isValue(cell.replaceAll('"', "").trim()));
    if (headerRow === 0 || (headerRow === undefined && hasNumber)) return { delimiter, headerRow: 0, width };
    if (headerRow === undefined && width === 1) {
      const fix = "If it is a row, give --header-row 0, or --line '{}'.";
      this.notify({ topic: "header", line: this.state.lines, cause: "taking this line for a header", fix });
    }
    return { delimiter, headerRow: this.state.lines, width, header: line };
  }
}

/** A quote opens a cell only at its start. */
function endsInQuotes(line: string, delimiter: string): boolean {
  let isQuoted = false;
  for (let at = line.indexOf('"'); at >= 0; at = line.indexOf('"', at + 1)) {
    if (isQuoted && line[at + 1] === '"') at++;
    else isQuoted = !isQuoted && beginsCell(line, at, delimiter);
  }
  return isQuoted;
}

function beginsCell(line: string, at: number, delimiter: string): boolean {
  while (at > 0 && line[at - 1] === " " && delimiter !== " ") at--;
  return at === 0 || line[at - 1] === delimiter;
}
