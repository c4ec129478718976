import { backward } from "./backward.js";
import { during } from "./during.js";
import { exact } from "./exact.js";
import { forward } from "./forward.js";
import { linear } from "./linear.js";
import { nearest } from "./nearest.js";

export const RULES = { exact, backward, forward, nearest, linear, during };

export type MatchRule = keyof typeof RULES;
export const MATCH_RULES = Object.keys(RULES) as MatchRule[];

/** The rules for messages that have a time and no end, as the library's do. */
export type InstantRule = Exclude<MatchRule, "during">;
export const INSTANT_RULES = MATCH_RULES.filter((rule) => rule !== "during");
