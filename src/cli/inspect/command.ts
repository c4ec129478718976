import type { Command } from "../../plan/command.js";
import { flag, group, pick, type Values } from "../../plan/declare.js";
import { COMMON, READING } from "../../plan/options.js";
import { checkClocks, CLOCK_OPTIONS } from "./clocks/options.js";

export const INSPECT_OPTIONS = {
  ...READING,
  ...CLOCK_OPTIONS,
  ...group("Writing", {}, { json: flag("write the findings as JSON") }),
  ...pick(COMMON, "onError", "quiet", "maxRecord"),
};

export type InspectValues = Values<typeof INSPECT_OPTIONS>;

export const INSPECT: Command<InspectValues> = {
  name: "inspect",
  usage: "[[NAME=]FILE ...]",
  summary: "show what logs hold, on one timeline, and how to join them",
  description: "Reads each input to its end, in bounded memory, and suggests the join that suits them.",
  sample: {
    files: { "temp.csv": ["time (s),temp", "1,20.5", "2,20.7", "3,21.0"] },
    commandLine: "streamop inspect temp.csv | head -n 7",
    output: [
      "temp  temp.csv",
      "  format  table, commas between cells, utf-8, header on line 1",
      "  time    time (s), numbers in s",
      "  fields  time (s) (time), temp (number)",
      "  rows    3, in order",
      "  span    from 1 to 3",
      "  pace    usually every 1s, longest gap 1s",
    ],
  },
  examples: [
    ["Before joining unknown logs", "streamop inspect *.csv"],
    ["How far one clock is off, by a quantity that both recorded", "streamop inspect a.csv b.csv --signal temp"],
    ["For a script", "streamop inspect --json imu.csv | jq '.inputs[0].rows'"],
  ],
  options: INSPECT_OPTIONS,
  check: checkClocks,
  skipsBadRows: true,
  takesAllParts: true,
};
