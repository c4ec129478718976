// The writer's fast path, for results that make one wide record each, with the first output's own time. It fills in
// the jobs an output at a time, and its twin is the writer's own loop.
import { NO_MESSAGE } from "../core/messages/messages.js";
import type { Arena } from "../core/rows/arena.js";
import { ROW_SCHEMA } from "../core/rows/layout.js";
import { JOB_WORDS, MOST_JOBS } from "./job-buffers.js";
import type { Route } from "./routes.js";
import { Stamping } from "./stamps.js";

export function areWide(routes: readonly (Route | undefined)[]): routes is readonly Route[] {
  const stream = routes.at(0)?.stream;
  return (
    stream?.layout.isWide === true &&
    routes.every((route) => route?.stream === stream && route.stamping === Stamping.NONE && !route.next)
  );
}

/** Adds to `counts`, by output. */
export function writeWide(
  arena: Arena,
  routes: readonly Route[],
  messages: Int32Array,
  results: number,
  counts: number[],
): void {
  const width = routes.length;
  const most = Math.floor(MOST_JOBS / width) * width;
  for (let from = 0; from < results * width; from += most) {
    const some = messages.subarray(from, Math.min(from + most, results * width));
    const first = routes[0].stream.reserveJobs(some.length);
    for (let output = 0; output < width; output++) {
      const route = routes[output];
      for (let at = output; at < some.length;) {
        const schemaId = arena.schemaIdOf(some[at]);
        const part = route.parts.get(schemaId).start;
        const end = fillJobs(arena.words, first, some, at, width, part);
        if (some[at] !== NO_MESSAGE) counts[output] += (end - at) / width;
        at = end;
      }
    }
  }
}

/** Goes on for as long as the messages have one schema, and returns the place of the first that has not. */
function fillJobs(
  words: Uint32Array,
  first: number,
  messages: Int32Array,
  at: number,
  width: number,
  part: number,
): number {
  const schemaId = words[messages[at] * 2 + ROW_SCHEMA / 4];
  for (; at < messages.length; at += width) {
    const row = messages[at];
    if (words[row * 2 + ROW_SCHEMA / 4] !== schemaId) break;
    words[first + at * JOB_WORDS] = part;
    words[first + at * JOB_WORDS + 1] = row << 3;
  }
  return at;
}
