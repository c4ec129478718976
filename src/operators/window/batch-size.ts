// How many of the queued rows make the next batch of `--every`. Each function is given the most that it may be.
import type { Queue } from "../../core/messages/queue.js";
import { compareAt, Instant } from "../../core/time/instant.js";
import type { Steps } from "./kinds.js";

/** A window that two batches share costs as much as thousands of rows, so a batch is cut between steps if that loses few. */
export function countInWholeSteps(queue: Queue, times: Float64Array, most: number, steps: Steps): number {
  const start = steps.startOf(new Instant().load(times, queue.at(queue.head + most - 1)));
  const isBefore = (place: number) => start.compareAt(times, queue.at(queue.head + place)) > 0;
  let [low, high] = [most >> 1, most - 1];
  if (!isBefore(low)) return most;
  while (high - low > 1) {
    const middle = (low + high) >> 1;
    if (isBefore(middle)) low = middle;
    else high = middle;
  }
  return high;
}

/** With `--keep-empty` a gap costs records, so a batch has only the rows that lie within so many steps of its first. */
export function countWithin(queue: Queue, times: Float64Array, most: number, { grid }: Steps, steps: number): number {
  const reach = Number(grid.step) * steps;
  let count = 1;
  while (count < most && compareAt(times, queue.at(queue.head + count), queue.first) <= reach) count++;
  return count;
}
