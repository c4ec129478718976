import { backward } from "./backward.js";
import { exact } from "./exact.js";
import { forward } from "./forward.js";
import { linear } from "./linear.js";
import { nearest } from "./nearest.js";

export const RULES = { exact, backward, forward, nearest, linear };

export type MatchRule = keyof typeof RULES;
export const MATCH_RULES = Object.keys(RULES) as MatchRule[];
