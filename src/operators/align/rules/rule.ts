/** What a rule may ask about the messages on either side of an output time. All answers respect the tolerance. */
export interface Neighbours {
  /** The message before has the output time itself. */
  isHit(): boolean;
  /** There is a message at or before the time. */
  hasBefore(): boolean;
  /** There is a message after the time. */
  hasAfter(): boolean;
  /** There is none after the time yet, but one may come. */
  awaitsAfter(): boolean;
  /** No message after the time, present or to come, is closer than the one before. */
  isBeforeClosest(): boolean;
}

export const Choice = { WAIT: -1, NONE: 0, BEFORE: 1, AFTER: 2, BOTH: 3 } as const;
export type Choice = (typeof Choice)[keyof typeof Choice];

export interface Rule {
  /** Whether it can choose a message from before the output time, and from after it. */
  looksBack: boolean;
  looksAhead: boolean;
  /** Away from a message's own time, it needs one on each side. */
  needsBoth?: true;
  /** The flags above tell all of it: it takes a hit, or else both or the closer of the neighbours in reach. The kernel can do that. */
  isSwept?: true;
  choose(neighbours: Neighbours): Choice;
}
