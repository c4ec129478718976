import { Choice, type Rule } from "./rule.js";

/** The closer of the messages on either side, and the earlier on a tie. */
export const nearest: Rule = {
  looksBack: true,
  looksAhead: true,
  isSwept: true,
  choose(neighbours) {
    if (neighbours.hasBefore() && neighbours.isBeforeClosest()) return Choice.BEFORE;
    if (neighbours.hasAfter()) return Choice.AFTER;
    return neighbours.awaitsAfter() ? Choice.WAIT : Choice.NONE;
  },
};
