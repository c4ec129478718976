import type { Command } from "../../plan/command.js";
import { flag, group, pick, type Values } from "../../plan/declare.js";
import { COMMON, READING } from "../../plan/options.js";

export const INSPECT_OPTIONS = {
  ...READING,
  ...group("Writing", {}, { json: flag("write the findings as JSON") }),
  ...pick(COMMON, "onError", "quiet", "maxRecord"),
};

export type InspectValues = Values<typeof INSPECT_OPTIONS>;

export const INSPECT: Command<InspectValues> = {
  name: "inspect",
  usage: "[[NAME=]FILE ...]",
  summary: "show what logs hold, on one timeline, and how to join them",
  description: "Reads each input to its end, in bounded memory, and suggests the join that suits them.",
  examples: [
    ["Before joining unknown logs", "streamop inspect *.csv"],
    ["For a script", "streamop inspect --json imu.csv | jq '.inputs[0].rows'"],
  ],
  options: INSPECT_OPTIONS,
  skipsBadRows: true,
  takesAllParts: true,
};
