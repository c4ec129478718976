import type { OperatorDefinition } from "./definition.js";
import { DEMUX } from "./demux/index.js";
import { JOIN } from "./join/index.js";
import { MERGE } from "./merge/index.js";

/** The operators, in the order of the help. */
export const OPERATORS = [JOIN, DEMUX, MERGE] as const satisfies readonly OperatorDefinition[];
