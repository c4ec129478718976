// The quick way for `--interpolate`, where it names whole cells. The kernel reads their numbers and asks for the results, which
// come from the same functions as in `Interpolator.between`, the twin.
import { ASK_BYTES, ASK_FROM, ASK_OUT, ASK_RESULT, ASK_SHARE, ASK_TO, ASKED, HELD } from "../../../core/rows/making.js";
import type { Memory } from "../../../core/rows/memory.js";
import { Arc } from "./arcs.js";
import { blendNumbers } from "./methods.js";
import type { Method } from "./requests.js";

export interface CellTarget {
  method: Method;
  cells: number[];
}

export class KernelMethods {
  /** By cell, what the kernel is to do with it. */
  readonly marks: Uint8Array;
  /** How many cells it asks for in each result. */
  private readonly asksInResult: number;
  /** For each target that needs work, where its cells' asks lie among those of one result. */
  private readonly targets: { method: Exclude<Method, "hold">; offsets: number[]; arc: Arc }[];
  private readonly from = [0, 0, 0, 0];
  private readonly to = [0, 0, 0, 0];

  /** No two targets may share a cell. Any other cells that are `named` hold arrays, or else are blended as usual. */
  constructor(
    private readonly memory: Memory,
    cellCount: number,
    named: readonly number[],
    targets: readonly CellTarget[],
  ) {
    const marks = (this.marks = new Uint8Array(cellCount));
    for (const cell of named) marks[cell] = ASKED;
    for (const { cells, method } of targets) for (const cell of cells) if (method === "hold") marks[cell] = HELD;
    const asked = named.filter((cell) => marks[cell] === ASKED).sort((one, other) => one - other);
    const offsetOf = new Map(asked.map((cell, place) => [cell, place * ASK_BYTES]));
    this.asksInResult = asked.length;
    this.targets = targets.flatMap(({ cells, method }) =>
      method === "hold" ? [] : { method, offsets: cells.map((cell) => offsetOf.get(cell) as number), arc: new Arc() },
    );
  }

  /** Answers the asks between two addresses. Returns the first result that has no answer, if there is one. */
  answer(start: number, end: number): number | undefined {
    const { times, words } = this.memory;
    for (let asks = start; asks < end; asks += this.asksInResult * ASK_BYTES) {
      const share = times[(asks + ASK_SHARE) / 8];
      for (const { arc, method, offsets } of this.targets) {
        if (method === "slerp") this.span(arc, asks, offsets).moveTo(share);
        for (let place = 0; place < offsets.length; place++) {
          const ask = asks + offsets[place];
          const number =
            method === "slerp"
              ? arc.point[place]
              : blendNumbers(method, times[(ask + ASK_FROM) / 8], times[(ask + ASK_TO) / 8], share);
          if (!Number.isFinite(number)) return words[(ask + ASK_RESULT) / 4];
          times[words[(ask + ASK_OUT) / 4] / 8] = number;
        }
      }
    }
    return undefined;
  }

  private span(arc: Arc, asks: number, offsets: readonly number[]): Arc {
    const { from, memory, to } = this;
    for (let place = 0; place < offsets.length; place++) {
      from[place] = memory.times[(asks + offsets[place] + ASK_FROM) / 8];
      to[place] = memory.times[(asks + offsets[place] + ASK_TO) / 8];
    }
    return arc.span(from, to);
  }
}
