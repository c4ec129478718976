import { Choice, type Rule } from "./rule.js";

/** Of the intervals that hold the time, the one that began last. An `IntervalCursor` shows it as the message before. */
export const during: Rule = {
  looksBack: true,
  looksAhead: false,
  choose(neighbours) {
    return neighbours.hasBefore() ? Choice.BEFORE : Choice.NONE;
  },
};
