// A rectangle of characters to draw lines in. Each is a Braille pattern, which has two dots across and four down.
import type { Interval } from "./figure.js";
import { type Point, shareOf, slotAt } from "./view.js";

const BLANK_PATTERN = 0x2800;
/** By the dot's column, and then its row. */
const DOT_BITS = [
  [0x01, 0x02, 0x04, 0x40],
  [0x08, 0x10, 0x20, 0x80],
];

export interface Cell {
  pattern: string;
  /** The last that was drawn in it. */
  line: number;
}

export class Grid {
  private readonly dots: Uint8Array;
  private readonly lines: Uint16Array;

  constructor(
    readonly columns: number,
    readonly rows: number,
    private readonly range: Interval,
  ) {
    this.dots = new Uint8Array(columns * rows);
    this.lines = new Uint16Array(columns * rows);
  }

  draw(stroke: readonly Point[], line: number): void {
    let previous: number[] | undefined;
    for (const { value, x } of stroke) {
      const next = [slotAt(x, this.columns * 2), Math.round((1 - shareOf(value, this.range)) * (this.rows * 4 - 1))];
      const [across, down] = previous ?? next;
      const steps = Math.max(Math.abs(next[0] - across), Math.abs(next[1] - down), 1);
      for (let step = 1; step <= steps; step++) {
        const share = step / steps;
        this.set(Math.round(across + (next[0] - across) * share), Math.round(down + (next[1] - down) * share), line);
      }
      previous = next;
    }
  }

  /** Nothing for a cell that is empty. */
  row(row: number): (Cell | undefined)[] {
    return Array.from({ length: this.columns }, (_, column) => {
      const at = row * this.columns + column;
      return this.dots[at]
        ? { pattern: String.fromCharCode(BLANK_PATTERN + this.dots[at]), line: this.lines[at] }
        : undefined;
    });
  }

  private set(across: number, down: number, line: number): void {
    const at = (down >> 2) * this.columns + (across >> 1);
    this.dots[at] |= DOT_BITS[across & 1][down & 3];
    this.lines[at] = line;
  }
}
