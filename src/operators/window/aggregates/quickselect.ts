// Finds numbers by their rank with quickselect, which on a long window is several times as fast as a sort.

/** To split a stretch costs more than to sort so many by insertion. */
const MOST_INSERTED = 16;
/** Only an order that is made to defeat the pivots takes more. The rest is then sorted. */
const MOST_SPLITS = 64;

/** Gives the numbers at `rank` and at `next`, which is the same or one more. It changes their order. */
export function selectPair(numbers: Float64Array, count: number, rank: number, next: number): [number, number] {
  select(numbers, count, rank);
  let high = numbers[next];
  if (next > rank) for (let index = next + 1; index < count; index++) if (numbers[index] < high) high = numbers[index];
  return [numbers[rank], high];
}

/** None before `rank` is then greater than the one there, and none after it is less. */
function select(numbers: Float64Array, count: number, rank: number): void {
  let from = 0;
  let to = count;
  for (let splits = 0; to - from > MOST_INSERTED && splits < MOST_SPLITS; splits++) {
    const quarter = (to - from) >> 2;
    const pivot = middleOf(numbers[from + quarter], numbers[from + quarter * 2], numbers[from + quarter * 3]);
    const split = moveToFront(numbers, from, to, pivot, false);
    if (rank < split) to = split;
    else if (split > from) from = split;
    else {
      // The pivot is the least, so its equals are split off.
      from = moveToFront(numbers, from, to, pivot, true);
      if (rank < from) return;
    }
  }
  if (to - from > MOST_INSERTED) numbers.subarray(from, to).sort();
  else sortByInsertion(numbers, from, to);
}

function middleOf(a: number, b: number, c: number): number {
  return Math.max(Math.min(a, b), Math.min(Math.max(a, b), c));
}

/** Those that equal the pivot, or else those below it. Returns their end. It swaps every number, so that no branch depends on one. */
function moveToFront(numbers: Float64Array, from: number, to: number, pivot: number, areEqual: boolean): number {
  let end = from;
  for (let index = from; index < to; index++) {
    const number = numbers[index];
    numbers[index] = numbers[end];
    numbers[end] = number;
    end += areEqual ? +(number === pivot) : +(number < pivot);
  }
  return end;
}

function sortByInsertion(numbers: Float64Array, from: number, to: number): void {
  for (let next = from + 1; next < to; next++) {
    const number = numbers[next];
    let at = next;
    for (; at > from && numbers[at - 1] > number; at--) numbers[at] = numbers[at - 1];
    numbers[at] = number;
  }
}
