import type { OperatorDefinition } from "./definition.js";
import { DEMUX } from "./demux/index.js";
import { JOIN } from "./join/index.js";
import { MERGE } from "./merge/index.js";
import { PLOT } from "./plot/index.js";
import { SELECT } from "./select/index.js";
import { WINDOW } from "./window/index.js";

/** The operators, in the order of the help. */
export const OPERATORS = [JOIN, DEMUX, MERGE, SELECT, WINDOW, PLOT] as const satisfies readonly OperatorDefinition[];
