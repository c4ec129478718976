// Splits steps into a window for each key that has rows in them, or with `--keep-empty` has had any.
import { VECTOR_ROWS } from "../../../core/expressions/layout.js";
import type { Arena } from "../../../core/rows/arena.js";
import type { KeyGroups } from "../bulk/key-groups.js";
import { SPAN_BYTES } from "../layout.js";
import type { KeyWindows } from "../window.js";
import { WindowList } from "../bulk/list.js";

export class KeySplitter {
  /** In the order of writing. Their spans are places in `order`. */
  readonly windows: WindowList;
  /** By window. */
  readonly series: KeyWindows[] = [];

  /** `order` gets the places in the batch, window by window. */
  constructor(
    arena: Arena,
    private readonly order: Int32Array,
    private readonly groups: KeyGroups,
  ) {
    this.windows = new WindowList(arena);
  }

  /**
   * Stops once there are `most` windows, and leaves only the steps that it has split. With `begun`, those keys have a window
   * in every step, and it gets each key that comes.
   */
  split(steps: WindowList, most: number, begun?: KeyWindows[]): void {
    const { groups, order, series, windows } = this;
    let step = 0;
    for (series.length = windows.count = 0; step < steps.count && windows.count < most; step++) {
      if (begun && windows.count + begun.length + steps.to(step) - steps.from(step) > VECTOR_ROWS) break;
      groups.find(steps.from(step), steps.to(step));
      if (begun) groups.includeAll();
      else groups.sort();
      groups.place(windows.spans.byteOffset + windows.count * SPAN_BYTES, order, steps.from(step) - steps.from(0));
      for (let group = 0; group < groups.count; group++) {
        windows.addTimesOf(steps, step);
        series.push(groups.seriesOf(group));
      }
      while (begun && begun.length < groups.count) begun.push(groups.seriesOf(begun.length));
    }
    steps.count = step;
  }
}
