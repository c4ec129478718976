// What whole windows and slots both work with, and which rows they can take.
import { VECTOR_ROWS } from "../../../core/expressions/layout.js";
import type { Application } from "../../../core/expressions/parse.js";
import type { RowStore } from "../../../core/rows/store.js";
import type { RowScope } from "../../../inputs/fields/row-scope.js";
import type { Aggregator } from "../aggregator.js";
import type { WindowKind } from "../kinds.js";
import type { Records } from "../records.js";
import type { SeriesFinder } from "../series-finder.js";
import type { StarCells, Stars } from "../stars.js";
import type { KeyWindows } from "../window.js";
import type { Windows } from "../windows.js";
import type { KeyCells } from "./key-cells.js";
import type { KeyGroups } from "./key-groups.js";
import { mostRecords } from "./record-maker.js";

export interface BulkParts {
  store: RowStore;
  scope: RowScope;
  kind: WindowKind;
  calls: readonly Application[];
  stars: Stars | undefined;
  aggregator: Aggregator;
  records: Records;
  windows: Windows;
  finder: SeriesFinder;
  groups: KeyGroups;
  keyCells: KeyCells;
  copiesTimes: boolean;
  keepsEmpty: boolean;
  mostBufferBytes: number;
}

/** The cells of `*` in some rows, and how many windows a list of them may have. */
export interface Shape {
  cells: StarCells;
  most: number;
}

/** A list has work for every field in every window, whichever of them its key has. */
const MOST_UNION_FIELDS = 64;
const NO_CELLS: StarCells = { fields: [], paths: [], sights: [], isUnion: false };

/** For rows like the one at this place. Nothing if their records cannot be made from a list. */
export function shapeAt({ records, scope, stars, store }: BulkParts, index: number): Shape | undefined {
  const cells = stars?.cellsOf(store.arena.schemaIdOf(scope.list.rows[index])) ?? NO_CELLS;
  const width = records.cellCount(cells.fields.length);
  const isTooSparse = cells.isUnion && cells.fields.length > MOST_UNION_FIELDS;
  return isTooSparse ? undefined : { cells, most: Math.min(mostRecords(width), VECTOR_ROWS) };
}

/** A window has the fields of its key's earlier ones, and then any others of its own rows. */
export function hasNoOthers({ starFields }: KeyWindows, { fields }: StarCells): boolean {
  return starFields === fields || starFields.every((field, place) => field === fields[place]);
}
