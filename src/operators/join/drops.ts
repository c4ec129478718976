// The warning for rows that only a join drops.
import type { Problem } from "../../formats/text/scanner.js";
import type { Alignment } from "../align/matcher.js";

/** Every time of every port is written, so a row can go unmatched only where another of its port has its time. */
export function isUnion({ every, how }: Alignment): boolean {
  return how === "outer" && !every;
}

export const REPEAT_IN_UNION: Problem = {
  cause: "--how outer writes each time once, so this row, whose time repeats, is left out as unmatched",
  fix: "streamop merge writes every row of every input.",
};
