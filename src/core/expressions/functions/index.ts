// The table of functions, from which the checks, the suggestions and the manuals all come.
import { CHOICE_FUNCTIONS } from "./choice.js";
import type { FunctionTable } from "./definition.js";
import { NUMBER_FUNCTIONS } from "./numbers.js";
import { REMEMBERING } from "./remembering.js";
import { TEXT_FUNCTIONS } from "./text.js";
import { TIME_FUNCTIONS } from "./times.js";

/** By the heading that they have in the manuals. */
export const FUNCTION_GROUPS: Readonly<Record<string, FunctionTable>> = {
  "Functions of numbers": NUMBER_FUNCTIONS,
  "Functions of text": TEXT_FUNCTIONS,
  "Functions of times": TIME_FUNCTIONS,
  "Functions that choose": CHOICE_FUNCTIONS,
  "Functions that remember": REMEMBERING,
};

export const FUNCTIONS: FunctionTable = Object.fromEntries(
  Object.values(FUNCTION_GROUPS).flatMap((table) => Object.entries(table)),
);
