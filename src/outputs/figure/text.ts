// A figure as lines of text.
import { printable } from "../../core/words.js";
import type { Band, Figure, Interval, Panel, Series } from "./figure.js";
import { Grid } from "./grid.js";
import { spellValue } from "./ticks.js";
import { timeTicks } from "./time-axis.js";
import { coverOf, numberAt, type Point, rangeOf, shareOf, slotAt, strokesOf } from "./view.js";

const COLOURS = ["cyan", "yellow", "magenta", "green", "red", "blue"] as const;

export interface Screen {
  columns: number;
  rows: number;
  /** Nothing where there are no colours. */
  paint?: ((style: (typeof COLOURS)[number] | "bold" | "dim", text: string) => string) | undefined;
}

export const PLAIN_SCREEN: Screen = { columns: 100, rows: 40 };

/** They tell the lines of a panel apart where colours cannot. */
const MARKS = "*o+x#@%&=~abcdefghijkmnpqrstuvwyz";
const [FEWEST_ROWS, MOST_ROWS, AXIS_ROWS, FEWEST_COLUMNS] = [4, 15, 4, 10];

export function textOf(figure: Figure, screen: Screen): string {
  return new TextFigure(figure, screen)
    .lines()
    .map((line) => `${line.trimEnd()}\n`)
    .join("");
}

interface Chart {
  /** For each line. */
  strokes: Point[][][];
  range: Interval;
  /** For each row. */
  labels: string[];
}

class TextFigure {
  private readonly charts: (Chart | undefined)[];
  /** The width of the labels on the left, and of the drawing beside them. */
  private readonly margin: number;
  private readonly width: number;
  private readonly paint: NonNullable<Screen["paint"]>;

  constructor(
    private readonly figure: Figure,
    private readonly screen: Screen,
  ) {
    const { extent, panels } = figure;
    const fixedRows = panels.reduce((sum, { bands, lines }) => sum + lines.length + 2 * bands.length, AXIS_ROWS);
    const share = Math.floor((screen.rows - fixedRows) / panels.filter(({ lines }) => lines.length > 0).length);
    this.charts = panels.map(({ lines }) => chartOf(lines, extent, Math.max(FEWEST_ROWS, Math.min(MOST_ROWS, share))));
    this.margin = Math.max(0, ...this.charts.flatMap((chart) => chart?.labels.map(({ length }) => length) ?? []));
    this.width = Math.max(FEWEST_COLUMNS, screen.columns - this.margin - 3);
    this.paint = screen.paint ?? ((_, text) => text);
  }

  /** The time axis is repeated, so that one is always on the screen. */
  lines(): string[] {
    const axis = this.axis();
    const pages: string[][] = [[]];
    this.figure.panels.forEach((panel, place) => {
      const lines = this.panel(panel, this.charts[place]);
      const page = pages[pages.length - 1];
      if (page.length > 0 && page.length + lines.length + axis.length > this.screen.rows) pages.push(lines);
      else pages[pages.length - 1] = page.concat(lines);
    });
    return pages.flatMap((page) => [...page, ...axis]);
  }

  private panel({ bands, lines }: Panel, chart: Chart | undefined): string[] {
    const hasMarks = lines.length > (this.screen.paint ? COLOURS.length : 1);
    const inked = (line: number, pattern: string) =>
      this.paint(COLOURS[line % COLOURS.length], hasMarks ? MARKS[line % MARKS.length] : pattern);
    return [
      ...lines.flatMap((series, line) => this.caption(series, lines.length > 1 ? inked(line, "━") : undefined)),
      ...(chart ? this.chart(chart, inked) : []),
      ...bands.flatMap((series) => [...this.caption(series), this.framed("", this.band(series))]),
    ];
  }

  /** No digit of an extreme is cut, so a narrow screen loses their times, and then gets a second line. */
  private caption({ extremes, name }: Series, key?: string): string[] {
    const title = printable(name);
    const lead = (key ? `${key} ` : "") + this.paint("bold", title);
    if (!extremes) return [lead];
    const { max, min } = extremes;
    const forms =
      min.digits === max.digits
        ? [`always ${min.digits}`]
        : [
            `min ${min.digits} at ${min.time}, max ${max.digits} at ${max.time}`,
            `min ${min.digits}, max ${max.digits}`,
          ];
    const fitting = forms.find(({ length }) => (key ? 2 : 0) + widthOf(title) + 2 + length <= this.screen.columns);
    return fitting ? [`${lead}  ${fitting}`] : [lead, `  ${forms[forms.length - 1]}`];
  }

  private chart({ labels, range, strokes }: Chart, inked: (line: number, pattern: string) => string): string[] {
    const grid = new Grid(this.width, labels.length, range);
    strokes.forEach((own, line) => {
      for (const stroke of own) grid.draw(stroke, line);
    });
    return labels.map((label, row) => {
      const cells = grid.row(row).map((cell) => (cell ? inked(cell.line, cell.pattern) : " "));
      return this.framed(label, cells.join(""));
    });
  }

  /** A column is full if the state is on throughout, shaded if it changes there, and blank if nothing is known. */
  private band(band: Band): string {
    const glyphOf = (share: number) => (Number.isNaN(share) ? " " : share === 0 ? "▁" : share === 1 ? "█" : "▒");
    return this.paint("green", coverOf(band, this.figure.extent, this.width).map(glyphOf).join(""));
  }

  private framed(label: string, drawing: string): string {
    return this.paint("dim", `${label.padStart(this.margin)} ${label ? "┤" : "│"}`) + drawing;
  }

  private axis(): string[] {
    const { axis, extent } = this.figure;
    const left = this.margin + 2;
    const rule = Array.from({ length: this.width }, () => "─");
    let [labels, contexts] = ["", ""];
    const put = (line: string, text: string, column: number) => {
      const start = Math.max(0, Math.min(left + column - (text.length >> 1), left + this.width - text.length));
      return line === "" || start > line.length ? line.padEnd(start) + text : line;
    };
    for (const { at, context, label } of timeTicks(axis, extent, this.width)) {
      const column = slotAt(shareOf(at, extent), this.width);
      rule[column] = "┬";
      labels = put(labels, label, column);
      if (context) contexts = put(contexts, context, column);
    }
    const name = printable(axis.label);
    const named = put(contexts, name, Infinity);
    const rest = named === contexts ? [contexts, put("", name, Infinity)] : [named];
    return [this.paint("dim", `${"└".padStart(left)}${rule.join("")}`), labels, ...rest];
  }
}

function chartOf(lines: readonly Series[], extent: Interval, height: number): Chart | undefined {
  const strokes = lines.map((series) => strokesOf(series, extent));
  const range = rangeOf(strokes.flat());
  if (!range) return undefined;
  if (range.from === range.to) return { strokes, range, labels: [spellValue(range.from, 4)] };
  // Enough digits to tell the top from the bottom.
  const size = Math.max(Math.abs(range.from), Math.abs(range.to));
  const digits = Math.min(17, 3 + Math.max(1, Math.ceil(Math.log10(size / (range.to - range.from)))));
  const hasMiddle = height >= 7;
  const rows = hasMiddle && height % 2 === 0 ? height - 1 : height;
  const labels = Array.from({ length: rows }, (_, row) => {
    const share = 1 - row / (rows - 1);
    return share % 1 === 0 || (hasMiddle && share === 0.5) ? spellValue(numberAt(share, range), digits) : "";
  });
  return { strokes, range, labels };
}

/** In columns, roughly: East Asian letters and pictures take two. */
function widthOf(text: string): number {
  return text.replace(
    /[\p{sc=Han}\p{sc=Hira}\p{sc=Kana}\p{sc=Hang}\p{Emoji_Presentation}\u3000-\u30ff\uff01-\uff60]/gu,
    "  ",
  ).length;
}
