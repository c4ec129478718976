// From a row of the batch to the windows of its key.
import type { Arena } from "../../core/rows/arena.js";
import type { RowScope } from "../../inputs/fields/row-scope.js";
import type { Keys } from "../../inputs/ports/keys.js";
import type { SeriesKeys } from "./series-keys.js";
import type { KeyWindows } from "./window.js";
import type { Windows } from "./windows.js";

export interface FinderParts {
  arena: Arena;
  scope: RowScope;
  windows: Windows;
  keys: Keys | undefined;
  seriesKeys: SeriesKeys;
}

export class SeriesFinder {
  readonly isKeyed: boolean;
  /** By the number of a key: one more than that of its series, or 0. */
  private ofKeys: Int32Array;
  /** Until keys are numbered anew, or series are loaded, `ofKeys` knows all. */
  private byText: Map<string, KeyWindows> | undefined;
  private version = 0;
  private keysVersion = 0;

  constructor(private readonly parts: FinderParts) {
    this.isKeyed = parts.seriesKeys.fields > 0;
    this.ofKeys = parts.arena.newList(1);
  }

  /** It must be called for each batch. */
  prepare(): void {
    const { arena, keys, scope, windows } = this.parts;
    const { keysVersion } = scope;
    if (windows.version !== this.version || keysVersion !== this.keysVersion) {
      if (windows.version !== this.version || !this.byText)
        this.byText = new Map(windows.series.map((series) => [series.text, series]));
      [this.version, this.keysVersion] = [windows.version, keysVersion];
      this.ofKeys.fill(0);
    }
    this.ofKeys = arena.lengthen(this.ofKeys, keys?.count ?? 1);
  }

  seriesAt(index: number): KeyWindows {
    return this.knownAt(index) ?? this.seek(index);
  }

  knownAt(index: number): KeyWindows | undefined {
    const number = this.ofKeys[this.parts.scope.keyNumberAt(index)];
    return number === 0 ? undefined : this.parts.windows.series[number - 1];
  }

  /** Puts the number of each row's series at its place in a list in the arena. */
  numberAll(from: number, to: number, out: Int32Array): void {
    const { arena, scope } = this.parts;
    const { byteOffset } = this.ofKeys;
    while ((from = arena.kernel.findSeries(scope.list.address, from, to, byteOffset, out.byteOffset)) < to)
      this.seek(from);
  }

  private seek(index: number): KeyWindows {
    const { scope, seriesKeys, windows } = this.parts;
    const text = scope.keyAt(index);
    const series = this.byText?.get(text) ?? windows.addSeries(text, seriesKeys.keyAt(index, windows.keys));
    this.byText?.set(text, series);
    this.ofKeys[scope.keyNumberAt(index)] = series.number + 1;
    return series;
  }
}
