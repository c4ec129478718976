import { Choice, type Rule } from "./rule.js";

/** The earliest message at or after the time. */
export const forward: Rule = {
  looksBack: false,
  looksAhead: true,
  isSwept: true,
  choose(neighbours) {
    if (neighbours.isHit()) return Choice.BEFORE;
    if (neighbours.hasAfter()) return Choice.AFTER;
    return neighbours.awaitsAfter() ? Choice.WAIT : Choice.NONE;
  },
};
