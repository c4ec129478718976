import { Choice, type Rule } from "./rule.js";

/** The message with the same time. */
export const exact: Rule = {
  looksBack: false,
  looksAhead: false,
  isSwept: true,
  choose(neighbours) {
    return neighbours.isHit() ? Choice.BEFORE : Choice.NONE;
  },
};
