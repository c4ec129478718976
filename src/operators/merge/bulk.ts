// The fast path of a merge of a few ports, while each has messages or has ended. Its twin is the operator's own loop.
import * as layout from "../../core/messages/layout.js";
import type { Ledger } from "../../core/messages/ledger.js";
import type { Order } from "../../core/messages/order.js";
import type { Results } from "../../core/messages/results.js";
import type { Memory } from "../../core/rows/memory.js";

export const MOST_BULK_PORTS = 16;
const FEWEST_QUEUED = 8;

export class BulkMerge {
  private readonly table: Int32Array;
  private readonly lists: Int32Array[];

  constructor(
    private readonly memory: Memory,
    private readonly ports: readonly { number: number; ledger: Ledger; order: Order }[],
    private readonly results: Results,
  ) {
    this.table = memory.newList((ports.length * layout.MERGE_BYTES) / 4);
    this.lists = ports.map(() => memory.newList(results.capacity));
  }

  /** Returns whether it added any results. */
  run(): boolean {
    const { lists, memory, results, table } = this;
    const open = this.ports.filter(({ order }) => !order.closed || order.queue.size > 0);
    const room = results.capacity - results.count;
    if (
      room <= 0 ||
      open.some(({ order }) => order.queue.size === 0) ||
      open.every(({ order }) => order.queue.size < FEWEST_QUEUED)
    )
      return false;
    const wordOf = (place: number, offset: number) => (place * layout.MERGE_BYTES + offset) / 4;
    open.forEach(({ number, order: { queue } }, place) => {
      const [{ byteOffset }, count] = [lists[number], Math.min(queue.size, room)];
      queue.copyTo(memory, byteOffset, count);
      table[wordOf(place, layout.MERGE_AT)] = byteOffset;
      table[wordOf(place, layout.MERGE_END)] = byteOffset + count * 4;
      table[wordOf(place, layout.MERGE_PORT)] = number;
    });
    const at = results.count * 4;
    const end = table.byteOffset + open.length * layout.MERGE_BYTES;
    results.takeAdded(
      memory.kernel.mergeLists(
        table.byteOffset,
        end,
        room,
        results.messages.byteOffset + at,
        results.outputs.byteOffset + at,
      ),
    );
    open.forEach(({ ledger, number, order }, place) => {
      const taken = ((table[wordOf(place, layout.MERGE_AT)] >>> 0) - lists[number].byteOffset) / 4;
      order.queue.head += taken;
      ledger.used += taken;
    });
    return true;
  }
}
