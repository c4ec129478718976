import { refuseFirst } from "../../core/errors.js";
import { flagOf, group, omit, repeated, type Values } from "../../plan/declare.js";
import { COMMON, OPTIONAL } from "../../plan/options.js";
import type { Plan } from "../../plan/plan.js";
import { asList, asText } from "../../plan/values.js";

const FOR_RECORDS = [
  "output",
  "outDir",
  "outName",
  "append",
  "outputFormat",
  "outputTime",
  "outputZone",
  "outputDelimiter",
  "outputDecimal",
  "spreadsheet",
] as const;
/** A figure is drawn once, at the end. */
const FOR_LASTING_RUNS = ["follow", "state", "finish"] as const;
const OWN = ["fields", "since", "until"] as const;

export const PLOT_OPTIONS = {
  ...group(
    "Drawing",
    {},
    {
      fields: {
        ...COMMON.fields,
        help: "draw only these fields, in this order; a field of texts gets a band for each",
      },
      overlay: repeated("FIELDS", asList, "put these fields in one panel; INPUT.FIELD means that of one input"),
      by: { ...OPTIONAL.by, help: "draw a line for each key: the rows that have the same texts in these fields" },
      output: repeated("FILE", asText, "write to this file: a page if it ends in .html, and text if in .txt", {
        short: "-o",
      }),
      since: { ...COMMON.since, help: "draw only the rows from this time on" },
      until: { ...COMMON.until, help: "draw only the rows before this time" },
    },
  ),
  ...omit(COMMON, ...FOR_RECORDS, ...FOR_LASTING_RUNS, ...OWN, "types"),
};

export type PlotValues = Values<typeof PLOT_OPTIONS>;

export function checkPlot({ options, raw }: Plan<PlotValues>): void {
  const lasting = FOR_LASTING_RUNS.find((name) => name in raw);
  const misnamed = options.output.find((path) => /\.\w+$/.test(path) && !/\.(html?|txt)(\.gz)?$/i.test(path));
  refuseFirst([
    [
      lasting,
      `plot draws once, when its input ends, so it cannot go with ${flagOf(lasting ?? "")}`,
      "Write the records to a file in one run, and plot that file in another.",
    ],
    [misnamed, `plot cannot write ${misnamed}`, "End the name in .html for a page, or in .txt for text."],
  ]);
}
