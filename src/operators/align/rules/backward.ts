import { Choice, type Rule } from "./rule.js";

/** The latest message at or before the time. */
export const backward: Rule = {
  looksBack: true,
  looksAhead: false,
  isSwept: true,
  choose(neighbours) {
    return neighbours.hasBefore() ? Choice.BEFORE : Choice.NONE;
  },
};
