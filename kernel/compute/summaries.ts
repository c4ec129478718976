// Works out an aggregate of a vector for each of several windows. The accumulators of `window/aggregates/` are the twin.
import { TAG_COMPUTED, VECTOR_STATE } from "../../src/core/expressions/layout";
import { OF_ROWS, SPAN_BYTES, TIMES_BYTES, TIMES_END } from "../../src/operators/window/layout";
import { LOW_LIMIT } from "../time/number";
import { setShort } from "./exact";
import { isPick, pickInto } from "./picks";
import { addToState, clearState, finishState } from "./states";
import { setEntry } from "./vector";

/** With a greater upper half, ticks may not fit in 64 bits. */
const MOST_HIGH: f64 = 9000;

/** Gives `out` an entry for each window of a list, from the `first` on. Returns the first that is not plain. */
export function summarise(aggregate: i32, vector: u32, spans: u32, first: u32, count: u32, out: u32): u32 {
  for (let window = first; window < count; window++) {
    const from = load<u32>(spans + window * SPAN_BYTES);
    const to = load<u32>(spans + window * SPAN_BYTES, 4);
    if (aggregate == OF_ROWS) setEntry(out, window, TAG_COMPUTED, f64(to - from));
    else if (!summariseOne(aggregate, vector, from, to, out, window)) return window;
  }
  return count;
}

/** The same for their lengths, of whose ticks the last `places` digits lie after the point. */
export function measureWindows(times: u32, places: u32, first: u32, count: u32, out: u32): u32 {
  for (let window = first; window < count; window++) {
    const start = times + window * TIMES_BYTES;
    const high = load<f64>(start, TIMES_END) - load<f64>(start);
    const low = load<f64>(start + 8, TIMES_END) - load<f64>(start + 8);
    if (high > MOST_HIGH || !setShort(out, window, i64(high) * LOW_LIMIT + i64(low), places)) return window;
  }
  return count;
}

function summariseOne(aggregate: i32, vector: u32, from: u32, to: u32, out: u32, window: u32): bool {
  if (isPick(aggregate)) return pickInto(aggregate, vector, from, to, out, window);
  // Adding uses the room for a state in `vector`, and leaves that in `out` free.
  const state = out + VECTOR_STATE;
  clearState(state);
  return addToState(aggregate, vector, from, to, state) && finishState(aggregate, state, out, window);
}
