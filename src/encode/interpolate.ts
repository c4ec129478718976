import { interpolate, shareBetween } from "../operators/rules/linear.js";
import { leavesOf, NO_CELL } from "../rows/fields.js";
import { memory } from "../rows/kernel.js";
import { cellEnd, cellStart, shapeIdOf, spellingOf } from "../rows/row.js";
import type { Shape } from "../rows/shape.js";
import { ShapeCache } from "../rows/shapes.js";
import type { RowStore } from "../rows/store.js";
import { numberIn, plainNumberAt } from "../rows/values.js";
import type { Instant } from "../time/instant.js";

const NUMBER_ARRAY = /^("?)\[([-+\d.eE,\s]+)\]"?$/;

/** Makes the rows of one port that lie between two of its own. */
export class Interpolator {
  /** The cells that may be interpolated, by the id of their field. */
  private readonly cells: ShapeCache<Map<string, number>>;

  constructor(
    private readonly store: RowStore,
    valuesOf: (shape: Shape) => Parameters<typeof leavesOf>[0],
  ) {
    const { shapes } = store;
    this.cells = new ShapeCache(shapes, (id) => {
      const leaves = leavesOf(valuesOf(shapes.get(id))).filter(({ cell }) => cell !== NO_CELL);
      return new Map(leaves.map((leaf) => [leaf.id, leaf.cell]));
    });
  }

  /** A copy of the earlier row, with the numbers that both rows have moved towards the later one's. */
  between(earlier: number, later: number, time: Instant): number {
    const shape = this.store.shapes.of(earlier);
    const share = shareBetween(time, memory.times, earlier, later);
    const laterCells = this.cells.get(shapeIdOf(later));
    const ownCells = this.cells.get(shape.id);
    const spellings = new Array<string | undefined>(shape.cells);
    for (const [id, cell] of ownCells) {
      const laterCell = laterCells === ownCells ? cell : laterCells.get(id);
      if (laterCell === undefined) continue;
      const from = plainNumberAt(cellStart(earlier, cell), cellEnd(earlier, cell));
      const plain = interpolate(from, plainNumberAt(cellStart(later, laterCell), cellEnd(later, laterCell)), share);
      if (!Number.isNaN(plain)) spellings[cell] = String(plain);
      else {
        const own = spellingOf(earlier, cell);
        const blended = blend(own, spellingOf(later, laterCell), share, shape.isJson);
        if (blended !== own) spellings[cell] = blended;
      }
    }
    return this.store.derive(earlier, spellings);
  }
}

function blend(from: string, to: string, share: number, isJson: boolean): string {
  // Zeros in front mark a code, not a quantity.
  const [first, second] = [from, to].map((text) => (/^[+-]?0\d/.test(text) ? undefined : numberIn(text.trim())));
  if (first !== undefined && second !== undefined) {
    const value = interpolate(first, second, share);
    if (Number.isFinite(value)) return String(value);
    return isJson || !Number.isFinite(first) ? from : to;
  }
  const [fromArray, toArray] = [NUMBER_ARRAY.exec(from), NUMBER_ARRAY.exec(to)];
  if (!fromArray || !toArray || (isJson && fromArray[1])) return from;
  const [fromElements, toElements] = [fromArray[2].split(","), toArray[2].split(",")];
  if (fromElements.length !== toElements.length) return from;
  const elements = fromElements.map((element, index) => blend(element, toElements[index], share, true));
  return `${fromArray[1]}[${elements.join(",")}]${fromArray[1]}`;
}
