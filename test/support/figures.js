import { expect } from "chai";
import { folderWith } from "./command.js";

export function figureIn(page) {
  return JSON.parse(/<script id="figure" type="application\/json">([^<]*)<\/script>/.exec(page)[1]);
}

/** Runs a command that ends in plot. Gives the figure of its page, each series by its name, and what was said. */
export function plotted(files, command, settings) {
  const { read, shell } = folderWith(files);
  const { status, stderr } = shell(`streamop ${command} -o plot.html`, settings);
  expect(status, stderr).to.equal(0);
  const figure = figureIn(read("plot.html"));
  const all = figure.panels.flatMap(({ bands, lines }) => [...lines, ...bands]);
  const layout = figure.panels.map(({ bands, lines }) => [
    ...lines.map(({ name }) => name),
    ...bands.map(({ name }) => `[${name}]`),
  ]);
  return { figure, layout, series: Object.fromEntries(all.map((one) => [one.name, one])), stderr };
}
