// From a row of the batch to the windows of its key.
import { Scalar } from "../../core/expressions/scalar.js";
import type { Arena } from "../../core/rows/arena.js";
import type { FieldColumn } from "../../inputs/fields/column.js";
import type { RowScope } from "../../inputs/fields/row-scope.js";
import type { KeyWindows } from "./window.js";
import type { Windows } from "./windows.js";

const RECENT_SERIES = 4096;

export class SeriesFinder {
  readonly isKeyed: boolean;
  /** By the number of their key, as far as that tells them apart. */
  private readonly recent = new Array<KeyWindows | undefined>(RECENT_SERIES).fill(undefined);

  /** `keyColumns` are the fields of `--by`. */
  constructor(
    private readonly arena: Arena,
    private readonly scope: RowScope,
    private readonly windows: Windows,
    private readonly keyColumns: readonly FieldColumn[],
  ) {
    this.isKeyed = keyColumns.length > 0;
  }

  readonly seriesAt = (index: number): KeyWindows =>
    this.recentAt(index) ?? (this.recent[this.slotAt(index)] = this.seek(index));

  recentAt(index: number): KeyWindows | undefined {
    const series = this.recent[this.slotAt(index)];
    return series?.text === this.scope.keyAt(index) ? series : undefined;
  }

  forget(): void {
    this.recent.fill(undefined);
  }

  private seek(index: number): KeyWindows {
    const { keyColumns, scope, windows } = this;
    const text = scope.keyAt(index);
    const read = (column: FieldColumn) => new Scalar().take(column.read(Int32Array.of(index)), index);
    return windows.seriesOf(text) ?? windows.addSeries(text, keyColumns.map(read));
  }

  private slotAt(index: number): number {
    return this.arena.keyOf(this.scope.list.rows[index]) & (RECENT_SERIES - 1);
  }
}
