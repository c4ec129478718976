import { mapFiles } from "../../inputs/ports/files.js";
import { orderRulesOf, rangeOf } from "../../inputs/ports/port-options.js";
import { OutputPorts } from "../../outputs/output-ports.js";
import type { OperatorOf } from "../definition.js";
import { figureOf } from "./figure.js";
import { PlotOperator } from "./operator.js";
import { checkPlot, PLOT_OPTIONS } from "./options.js";
import { Picks } from "./picks.js";
import { reviewFields } from "./review.js";
import { Sampler } from "./sampler.js";

export const PLOT: OperatorOf<"plot", typeof PLOT_OPTIONS> = {
  name: "plot",
  usage: "[[NAME=]FILE ...]",
  summary: "draw streams over one time axis, in the terminal or as a page",
  description:
    "Draws each field of numbers or booleans, and states its least and greatest value. Long inputs are thinned so that " +
    "no spike is lost, and gaps stay gaps. With -o FILE.html it writes one page that can be zoomed and needs no network.",
  sample: {
    files: { "oven.csv": ["time,temp,on", "0,20.5,true", "1,64.0,true", "2,81.5,false", "4,42.0,false"] },
    commandLine: "COLUMNS=44 LINES=10 streamop plot oven.csv",
    output: [
      "temp  min 20.5 at 0, max 81.5 at 2",
      "81.5 ┤          ⢀⣀⣀⠤⠤⠒⠒⠊⠉⠑⠒⠢⠤⣀⣀",
      "     │      ⢀⠤⠒⠉⠁              ⠉⠉⠒⠢⠤⢄⣀",
      "     │   ⣀⠤⠊⠁                         ⠉⠉⠒⠒⠤",
      "20.5 ┤⡠⠔⠊",
      "on  min false at 2, max true at 0",
      "     │██████████████████▒▁▁▁▁▁▁▁▁▁▁▁▁▁▁▁▁▁▁",
      "     └┬────────┬────────┬────────┬────────┬",
      "      0        1        2        3        4",
      "                                       time",
    ],
  },
  examples: [
    ["A first look at a log", "streamop plot imu.csv"],
    ["Whether two clocks agree", "streamop plot truth.csv estimate.csv --overlay x --fields x -o clocks.html"],
    ["The end of a chain", "streamop window meter.csv --every 1h --agg 'max(kw)' then plot"],
  ],
  options: PLOT_OPTIONS,
  draws: true,
  check: checkPlot,
  mapPorts: (context) => mapFiles(context, { name: "plot", least: 1 }),

  create(context) {
    const { clock, listener, plan, store } = context;
    const order = orderRulesOf(context, clock, "keep");
    const picks = new Picks(context);
    const sampler = new Sampler(context, picks);
    return {
      operator: new PlotOperator(store.arena, order, rangeOf(plan, clock), listener, sampler),
      outputs: new OutputPorts(context, { names: [], ports: [], layout: "plain", times: "any" }),
      order,
      keyUse: { neededOf: () => "picked", takesUnions: true },
      figure() {
        sampler.finish();
        reviewFields(context, sampler.columns, picks);
        return figureOf(context, sampler, picks);
      },
    };
  },
};
