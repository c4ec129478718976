// The page: it keeps the one view and the one cursor that all panels share.
import type { Figure, Interval } from "../src/outputs/figure/figure.js";
import { spellTime } from "../src/outputs/figure/time-axis.js";
import { numberAt } from "../src/outputs/figure/view.js";
import { CHARACTER_PIXELS, Chart } from "./chart.js";
import { element, find } from "./dom.js";
import { Legend, placeAt } from "./legend.js";
import { watchTheme } from "./theme.js";

/** So many panels are always drawn. A canvas takes memory, so the rest wait until they are scrolled to. */
const EAGER_PANELS = 40;
const REACH_PIXELS = 4;
const KEYS: Partial<Record<string, Interval>> = {
  "+": { from: 0.25, to: 0.75 },
  "=": { from: 0.25, to: 0.75 },
  "-": { from: -0.5, to: 1.5 },
  ArrowLeft: { from: -0.25, to: 0.75 },
  ArrowRight: { from: 0.25, to: 1.25 },
};

const figure = JSON.parse(find("#figure").textContent) as Figure;
const { axis, extent } = figure;
const main = find("main");
let view = extent;
let cursorShare: number | undefined;

const panels = figure.panels.map((panel, place) => {
  const [legend, holder] = [new Legend(panel), element("div", "chart")];
  const chart = new Chart(holder, figure, panel, { onCursor: moveCursor, onSelect: zoom });
  main.append(element("section", "", legend.root, holder));
  return { chart, holder, legend, isDrawn: place < EAGER_PANELS };
});
const allSeries = figure.panels.flatMap(({ bands, lines }) => [...lines, ...bands]);

function draw(): void {
  const drawn = panels.filter(({ isDrawn }) => isDrawn).map(({ chart }) => ({ chart, content: chart.contentIn(view) }));
  const labels = drawn.flatMap(({ content }) => content.valueTicks.map(({ label }) => label.length));
  for (const { chart, content } of drawn) chart.draw(content, Math.max(4, ...labels) * CHARACTER_PIXELS + 10);
  find("#reset").toggleAttribute("disabled", view === extent);
  showCursor();
}

/** To these shares of the view, as far as the data and the precision of its times allow. */
function zoom(shares: Interval): void {
  const [start, end] = [numberAt(shares.from, view), numberAt(shares.to, view)];
  const span = Math.max(end - start, 1e-8, Math.abs(end) * 1e-13);
  const from = Math.max(extent.from, Math.min(start, extent.to - span));
  view = span >= extent.to - extent.from ? extent : { from, to: from + span };
  draw();
}

function showAll(): void {
  view = extent;
  draw();
}

function moveCursor(share: number | undefined): void {
  if (share === cursorShare) return;
  cursorShare = share;
  showCursor();
}

/** The time shown is that of the nearest row, so it is one that the input has. */
function showCursor(): void {
  const reach = ((view.to - view.from) * REACH_PIXELS) / main.clientWidth;
  const cursor = cursorShare === undefined ? undefined : { time: numberAt(cursorShare, view), reach };
  if (cursor) {
    const near = allSeries.flatMap((series) => series.times[placeAt(series, cursor, false) ?? -1] ?? []);
    cursor.time =
      near.sort((one, other) => Math.abs(one - cursor.time) - Math.abs(other - cursor.time))[0] ?? cursor.time;
  }
  const times = cursor ? [cursor.time] : [view.from, view.to];
  find("#time").textContent = `${axis.label}: ${times.map((time) => spellTime(axis, time)).join(" to ")}`;
  for (const { legend } of panels) legend.show(cursor);
}

document.title = find("h1").textContent = figure.title;
find("#thinned").hidden = allSeries.every(({ count, times }) => count === times.length);
find("#reset").addEventListener("click", showAll);
main.addEventListener("dblclick", showAll);
main.addEventListener(
  "wheel",
  (event) => {
    if (!event.ctrlKey || cursorShare === undefined) return;
    event.preventDefault();
    const factor = 2 ** Math.max(-0.5, Math.min(0.5, event.deltaY / 100));
    zoom({ from: cursorShare * (1 - factor), to: cursorShare + (1 - cursorShare) * factor });
  },
  { passive: false },
);
addEventListener("keydown", ({ altKey, ctrlKey, key, metaKey }) => {
  const shares = altKey || ctrlKey || metaKey ? undefined : KEYS[key];
  if (shares) zoom(shares);
});
watchTheme(find("#theme"), draw);
new ResizeObserver(draw).observe(main);

const scrolling = new IntersectionObserver(
  (entries) => {
    const near = new Set(entries.flatMap(({ isIntersecting, target }) => (isIntersecting ? target : [])));
    for (const panel of panels) panel.isDrawn ||= near.has(panel.holder);
    for (const holder of near) scrolling.unobserve(holder);
    if (near.size > 0) draw();
  },
  { rootMargin: "100%" },
);
for (const { holder } of panels.slice(EAGER_PANELS)) scrolling.observe(holder);
addEventListener("beforeprint", () => {
  for (const panel of panels) panel.isDrawn = true;
  draw();
});
draw();
