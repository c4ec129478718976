// One panel's canvas. uPlot is given shares from 0 to 1 on both axes, so no time or value is too large or fine for it.
import uPlot from "uplot";
import type { Figure, Interval, Panel } from "../src/outputs/figure/figure.js";
import { type Tick, valueTicks } from "../src/outputs/figure/ticks.js";
import { timeTicks } from "../src/outputs/figure/time-axis.js";
import { coverOf, type Point, rangeOf, shareOf, strokesOf } from "../src/outputs/figure/view.js";
import { resolve, seriesColour } from "./theme.js";

const FONT = "12px system-ui, sans-serif";
export const CHARACTER_PIXELS = 7.5;
const [TOP_PIXELS, RIGHT_PIXELS, AXIS_PIXELS, BAND_PIXELS, VALUE_TICK_PIXELS] = [8, 36, 42, 22, 26];
const [LEAST_PIXELS, MOST_PIXELS] = [120, 440];
/** The share of a chart's height that its lines leave free, above and below. */
const MARGIN = 0.04;
/** Points are marked once they lie this far apart on average. */
const DOT_SPACING_PIXELS = 12;

export interface ChartEvents {
  /** All are shares of the view. */
  onCursor(share: number | undefined): void;
  onSelect(shares: Interval): void;
}

/** What a panel has in one view. */
export interface Content {
  view: Interval;
  /** For each line. */
  strokes: Point[][][];
  range: Interval;
  valueTicks: Tick[];
}

export class Chart {
  readonly height: number;
  private plot: uPlot | undefined;
  private content: Content | undefined;
  private timeTicks: Tick[] = [];
  private labelPixels = 0;

  constructor(
    private readonly root: HTMLElement,
    private readonly figure: Figure,
    private readonly panel: Panel,
    private readonly events: ChartEvents,
  ) {
    const share = Math.floor((innerHeight - 120) / figure.panels.length) - 90;
    const inner = panel.lines.length > 0 ? Math.max(LEAST_PIXELS, Math.min(MOST_PIXELS, share)) : 0;
    this.height = TOP_PIXELS + Math.max(inner, BAND_PIXELS * Math.min(panel.bands.length, 40)) + AXIS_PIXELS;
    root.style.height = `${this.height}px`;
  }

  contentIn(view: Interval): Content {
    const strokes = this.panel.lines.map((series) => strokesOf(series, view));
    const range = rangeOf(strokes.flat());
    const most = Math.floor((this.height - AXIS_PIXELS) / VALUE_TICK_PIXELS);
    return { view, strokes, range: range ?? { from: 0, to: 1 }, valueTicks: range ? valueTicks(range, most) : [] };
  }

  /** `labelPixels` is the same for all panels, so that their times line up. */
  draw(content: Content, labelPixels: number): void {
    const width = this.root.clientWidth;
    const characters = Math.max(1, (width - labelPixels - RIGHT_PIXELS) / CHARACTER_PIXELS);
    this.content = content;
    this.labelPixels = labelPixels;
    this.timeTicks = timeTicks(this.figure.axis, content.view, characters);
    const columnsOf = (strokes: Point[][]) => {
      const points = strokes.flatMap((stroke) => [...stroke, { x: stroke[stroke.length - 1].x, value: undefined }]);
      const heights = points.map(({ value }) => (value === undefined ? null : shareOf(value, content.range)));
      return [points.map(({ x }) => x), heights];
    };
    // In its second mode, uPlot takes times of its own for each series, and needs at least one series.
    const data = [null, ...[...content.strokes, []].map(columnsOf)] as unknown as uPlot.AlignedData;
    if (this.plot) {
      this.plot.setData(data);
      this.plot.setSize({ width, height: this.height });
    } else this.plot = new uPlot(this.options(width), data, this.root);
  }

  private options(width: number): uPlot.Options {
    const { events, height, panel } = this;
    const axis = (ticks: () => [share: number, label: string][]): uPlot.Axis => ({
      font: FONT,
      stroke: () => resolve("var(--faint)"),
      grid: { stroke: () => resolve("var(--grid)"), width: 1 },
      ticks: { show: false },
      space: 1,
      lineGap: 1.25,
      splits: () => ticks().map(([share]) => share),
      filter: (_, splits) => splits,
      values: () => ticks().map(([, label]) => label),
    });
    const content = () => this.content as Content;
    const timeLabels = (): [number, string][] =>
      this.timeTicks.map(({ at, context = "", label }) => [shareOf(at, content().view), `${label}\n${context}`]);
    const valueLabels = (): [number, string][] =>
      content().valueTicks.map(({ at, label }) => [shareOf(at, content().range), label]);
    return {
      // eslint-disable-next-line @typescript-eslint/no-unsafe-enum-assignment -- Its enum exists only in the types.
      mode: 2,
      width,
      height,
      padding: [TOP_PIXELS, RIGHT_PIXELS, 0, 0],
      legend: { show: false },
      scales: { x: { time: false, range: [0, 1] }, y: { range: [-MARGIN, 1 + MARGIN] } },
      axes: [
        { ...axis(timeLabels), size: AXIS_PIXELS },
        { ...axis(valueLabels), size: () => this.labelPixels },
      ],
      series: [
        {},
        ...[...panel.lines, undefined].map((_, place) => ({
          facets: [{ scale: "x" }, { scale: "y" }],
          paths: uPlot.paths.linear?.(),
          stroke: () => resolve(seriesColour(place)),
          width: 1.25,
        })),
      ],
      cursor: {
        y: false,
        points: { show: false },
        dataIdx: () => null,
        drag: { setScale: false, x: true, y: false, dist: 4 },
        sync: { key: "time", scales: ["x", null] },
      },
      hooks: {
        drawAxes: [this.drawBands],
        draw: [this.drawDots],
        setCursor: [
          ({ cursor: { left = -1 }, over }) => {
            events.onCursor(left < 0 ? undefined : left / over.clientWidth);
          },
        ],
        setSelect: [
          (plot) => {
            const { left, width: dragged } = plot.select;
            plot.setSelect({ left: 0, top: 0, width: 0, height: 0 }, false);
            // The other panels show the selection too, but have no event of their own.
            if (dragged > 0 && plot.cursor.event)
              events.onSelect({ from: plot.posToVal(left, "x"), to: plot.posToVal(left + dragged, "x") });
          },
        ],
      },
    };
  }

  /** Each band has a row of its own, paler where it is on for only part of a pixel. Behind lines it is only a tint. */
  private readonly drawBands = ({ bbox, ctx }: uPlot): void => {
    const { bands, lines } = this.panel;
    const [rowHeight, pixel] = [bbox.height / bands.length, uPlot.pxRatio];
    ctx.save();
    bands.forEach((band, place) => {
      ctx.fillStyle = resolve(seriesColour(lines.length + place));
      const bottom = Math.round(bbox.top + rowHeight * (place + 1) - pixel);
      coverOf(band, (this.content as Content).view, Math.round(bbox.width)).forEach((share, column) => {
        if (Number.isNaN(share) || (share === 0 && lines.length > 0)) return;
        const height = share > 0 ? rowHeight - 3 * pixel : pixel;
        ctx.globalAlpha = (share % 1 > 0 ? 0.25 + 0.4 * share : 1) * (lines.length > 0 ? 0.2 : 1);
        ctx.fillRect(Math.round(bbox.left) + column, bottom - height, 1, height);
      });
    });
    ctx.restore();
  };

  /** A point between two gaps has no line, so it always gets a dot. */
  private readonly drawDots = (plot: uPlot): void => {
    const { range, strokes, view } = this.content as Content;
    const { ctx, over } = plot;
    const isWhole = view === this.figure.extent;
    ctx.save();
    strokes.forEach((own, place) => {
      const points = own.flat();
      const isSparse = points.length * DOT_SPACING_PIXELS < over.clientWidth;
      const lone = own.filter((stroke) => (stroke[stroke.length - 1].x - stroke[0].x) * over.clientWidth < 1);
      // A line that is cut off at the edge ends in a point that is not in the data.
      const dots = isSparse ? points.filter(({ x }) => isWhole || (x > 0 && x < 1)) : lone.map(([first]) => first);
      ctx.fillStyle = resolve(seriesColour(place));
      for (const { value, x } of dots) {
        const [across, down] = [plot.valToPos(x, "x", true), plot.valToPos(shareOf(value, range), "y", true)];
        ctx.beginPath();
        ctx.arc(across, down, (isSparse ? 2.5 : 1.25) * uPlot.pxRatio, 0, 2 * Math.PI);
        ctx.fill();
      }
    });
    ctx.restore();
  };
}
