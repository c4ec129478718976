import { join } from "node:path";
import { ENVIRONMENT, ROOT } from "./command.js";

/** An environment in which a run leaves the traces that watch-thread.cjs describes. */
export const WATCHED = { ...ENVIRONMENT, NODE_OPTIONS: `--require "${join(ROOT, "test/support/watch-thread.cjs")}"` };
