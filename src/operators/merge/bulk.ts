// The fast path of a merge, while each port has messages or has ended. Its twin is the operator's own loop.
import * as layout from "../../core/messages/layout.js";
import type { Ledger } from "../../core/messages/ledger.js";
import type { Order } from "../../core/messages/order.js";
import type { Results } from "../../core/messages/results.js";
import type { Memory } from "../../core/rows/memory.js";
import { NODE_BYTES } from "../../core/rows/sort-layout.js";

/** For each port, a run costs about as much as so many results do in the operator's own loop. */
const COST_OF_PORT = 4;
/** A run ends with the first list that runs out, so each has twice its port's share of a batch, and no less than this. */
const SHORTEST_LIST = 1024;

export class BulkMerge {
  private readonly table: Int32Array;
  private readonly tree: Int32Array;
  private readonly lists: Int32Array[];
  /** The messages that the last run took, and those that have come since. Only enough of them pay for another try. */
  private credit = 0;

  constructor(
    private readonly memory: Memory,
    private readonly ports: readonly { number: number; ledger: Ledger; order: Order }[],
    private readonly results: Results,
  ) {
    this.table = memory.newList((ports.length * layout.MERGE_BYTES) / 4);
    this.tree = memory.newList((ports.length * NODE_BYTES) / 4);
    const length = Math.max(SHORTEST_LIST, Math.ceil((results.capacity * 2) / ports.length));
    this.lists = ports.map(() => memory.newList(length));
  }

  noteOffered(count: number): void {
    this.credit += count;
  }

  /** Returns whether it added any results. */
  run(): boolean {
    const { lists, memory, ports, results, table, tree } = this;
    const room = results.capacity - results.count;
    if (room <= 0 || this.credit < ports.length * COST_OF_PORT) return false;
    this.credit = 0;
    const open = ports.filter(({ order }) => !order.closed || order.queue.size > 0);
    if (open.length === 0 || open.some(({ order }) => order.queue.size === 0)) return false;
    open.forEach(({ number, order: { queue } }, place) => {
      const { byteOffset, length } = lists[number];
      const count = Math.min(queue.size, room, length);
      queue.copyTo(memory, byteOffset, count);
      table[wordOf(place, layout.MERGE_AT)] = byteOffset;
      table[wordOf(place, layout.MERGE_END)] = byteOffset + count * 4;
      table[wordOf(place, layout.MERGE_PORT)] = number;
    });
    const [messages, outputs] = [results.messages, results.outputs].map((list) => list.byteOffset + results.count * 4);
    this.credit = memory.kernel.mergeLists(table.byteOffset, open.length, tree.byteOffset, room, messages, outputs);
    results.takeAdded(this.credit);
    open.forEach(({ ledger, number, order }, place) => {
      const taken = ((table[wordOf(place, layout.MERGE_AT)] >>> 0) - lists[number].byteOffset) / 4;
      order.queue.head += taken;
      ledger.used += taken;
    });
    return true;
  }
}

function wordOf(place: number, offset: number): number {
  return (place * layout.MERGE_BYTES + offset) / 4;
}
