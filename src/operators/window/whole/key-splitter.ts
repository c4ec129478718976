// Splits steps into a window for each key that has rows in them, or with `--keep-empty` has had any.
import { VECTOR_ROWS } from "../../../core/expressions/layout.js";
import type { Arena } from "../../../core/rows/arena.js";
import type { KeyWindows } from "../window.js";
import { WindowList } from "./list.js";

export class KeySplitter {
  /** In the order of writing. Their spans are places in `order`. */
  readonly windows: WindowList;
  /** By window. */
  readonly series: KeyWindows[] = [];
  private readonly ofRows = new Array<KeyWindows>(VECTOR_ROWS);

  /** `order` gets the places in the batch, window by window. */
  constructor(
    arena: Arena,
    private readonly order: Int32Array,
    private readonly seriesAt: (index: number) => KeyWindows,
  ) {
    this.windows = new WindowList(arena);
  }

  /**
   * Stops once there are `most` windows, and leaves only the steps that it has split. With `begun`, those keys have a window
   * in every step, and it gets each key that comes.
   */
  split(steps: WindowList, most: number, begun?: KeyWindows[]): void {
    const { ofRows, order, series, windows } = this;
    let [step, placed] = [0, 0];
    for (series.length = windows.count = 0; step < steps.count && windows.count < most; step++) {
      if (begun && windows.count + begun.length + steps.to(step) - steps.from(step) > VECTOR_ROWS) break;
      const present = this.tally(steps.from(step), steps.to(step), begun);
      for (const one of present) {
        const size = one.tally;
        windows.addLike(steps, step, (one.tally = placed), (placed += size));
        series.push(one);
      }
      for (let index = steps.from(step); index < steps.to(step); index++) order[ofRows[index].tally++] = index;
      for (const one of present) one.tally = 0;
    }
    steps.count = step;
  }

  /** Counts each key's rows in its tally. Returns those that get a window, in the order of their first rows in the input. */
  private tally(from: number, to: number, begun: KeyWindows[] | undefined): KeyWindows[] {
    const present = begun ?? [];
    for (let index = from; index < to; index++) {
      const one = (this.ofRows[index] = this.seriesAt(index));
      if (one.tally++ === 0 && (!begun || one.number === begun.length)) present.push(one);
    }
    return begun ?? sortByNumber(present);
  }
}

/** To call `sort` costs more than a few do by insertion. */
function sortByNumber(all: KeyWindows[]): KeyWindows[] {
  if (all.length > 16) return all.sort((one, other) => one.number - other.number);
  for (let next = 1; next < all.length; next++) {
    const one = all[next];
    let at = next;
    for (; at > 0 && all[at - 1].number > one.number; at--) all[at] = all[at - 1];
    all[at] = one;
  }
  return all;
}
