// The rows of a union have a cell for every field of `*`. But a window has only the fields that its key has had so far, in
// the order in which they came. `Stars.add` is the twin.
import { remembered } from "../../../core/remembered.js";
import type { RowStore } from "../../../core/rows/store.js";
import { areSameFields, type StarCells, type StarField, type Stars } from "../stars.js";

/** Keys mostly come by their fields in a few ways, and then share their lists. */
const MOST_REMEMBERED = 1024;
export const NO_PLACE = -1;

export interface FieldList {
  readonly fields: readonly StarField[];
  /** The same for equal lists. */
  readonly id: string;
  /** Of each field among those of the union. One that came in other rows may have none. */
  readonly places: readonly number[];
  /** Whether all have one. */
  readonly isWithin: boolean;
  /** The cells of the union's other fields. */
  readonly lacked: readonly number[];
}

export class FieldLists {
  private readonly known = new WeakMap<readonly StarField[], FieldList>();
  /** Equal lists are one object, as each row looks at its key's, and thousands would not stay in the cache. */
  private readonly byId = new Map<string, FieldList>();
  /** By a list's id and a row's skeleton. */
  private readonly lengthened = new Map<string, FieldList>();

  constructor(
    private readonly store: RowStore,
    private readonly stars: Stars,
    private readonly cells: StarCells,
  ) {}

  /** Whether it serves for the rows that have these. */
  isFor({ fields, isUnion, paths }: StarCells): boolean {
    const { cells } = this;
    if (fields === cells.fields) return true;
    return (
      isUnion &&
      areSameFields(fields, cells.fields) &&
      paths.every(({ cell }, place) => cell === cells.paths[place].cell)
    );
  }

  of(fields: readonly StarField[]): FieldList {
    const known = this.known.get(fields);
    // That of an open window may have grown since.
    if (known?.fields.length === fields.length) return known;
    const list = this.make([...fields]);
    this.known.set(fields, list);
    return list;
  }

  /** The list with any other fields that this row has. */
  after(list: FieldList, row: number): FieldList {
    const { lengthened, stars, store } = this;
    if (!this.hasAny(row, list.lacked)) return list;
    if (lengthened.size === MOST_REMEMBERED) lengthened.clear();
    return remembered(lengthened, list.id + store.schemas.of(row).skeletonIn(row), () =>
      this.make([...new Set([...list.fields, ...stars.fieldsIn(row)])]),
    );
  }

  private hasAny(row: number, cells: readonly number[]): boolean {
    const { arena } = this.store;
    for (let at = 0; at < cells.length; at++) if (!arena.isBlank(row, cells[at])) return true;
    return false;
  }

  private make(fields: readonly StarField[]): FieldList {
    const { fields: all, paths } = this.cells;
    const id = JSON.stringify(fields);
    if (this.byId.size === MOST_REMEMBERED) this.byId.clear();
    return remembered(this.byId, id, () => {
      const places = fields.map((field) => all.indexOf(field));
      const lacked = paths.filter((_, place) => !places.includes(place)).map(({ cell }) => cell);
      const list = { fields, id, places, isWithin: !places.includes(NO_PLACE), lacked };
      this.known.set(fields, list);
      return list;
    });
  }
}
