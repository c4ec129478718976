// Brings together the rows of each window, which with `--by` lie among those of other keys.
import { VECTOR_ROWS } from "../../core/expressions/layout.js";
import type { Memory } from "../../core/rows/memory.js";
import { NO_GROUP, type Window } from "./window.js";

export interface Group {
  window: Window;
  from: number;
  to: number;
  size: number;
}

export class Grouping {
  /** In the order of their first rows. */
  readonly groups: Group[] = [];
  /** Whether the rows of some group are not neighbours. */
  isScattered = false;
  /** After `arrange`, the places in the batch, group by group. */
  readonly order: Int32Array;
  /** For each stretch of neighbours, its group and its bounds. */
  private readonly stretches = new Int32Array(VECTOR_ROWS * 3);
  private end = 0;

  constructor(memory: Memory) {
    const { start } = memory.allocate(VECTOR_ROWS * 4);
    this.order = new Int32Array(memory.bytes.buffer, start, VECTOR_ROWS);
  }

  add(window: Window, from: number, to: number): void {
    if (window.group === NO_GROUP) window.group = this.groups.push({ window, from, to: from, size: 0 }) - 1;
    const group = this.groups[window.group];
    this.isScattered ||= group.to !== from;
    group.to = to;
    group.size += to - from;
    this.stretches[this.end++] = window.group;
    this.stretches[this.end++] = from;
    this.stretches[this.end++] = to;
  }

  /** From now on, the bounds of the groups are places in `order`. Returns how many there are. */
  arrange(): number {
    const { end, groups, order, stretches } = this;
    let count = 0;
    for (const group of groups) {
      group.from = group.to = count;
      count += group.size;
    }
    for (let at = 0; at < end; at += 3) {
      const group = groups[stretches[at]];
      for (let index = stretches[at + 1]; index < stretches[at + 2]; index++) order[group.to++] = index;
    }
    return count;
  }

  clear(): void {
    for (let group; (group = this.groups.pop());) group.window.group = NO_GROUP;
    this.end = 0;
    this.isScattered = false;
  }
}
