// What an operator keeps for a port whose messages it takes in the order of their times.
import type { Ledger, SavedLedger } from "./ledger.js";
import type { Rename } from "./messages.js";
import type { Order, SavedOrder } from "./order.js";
import type { SavedQueue } from "./queue.js";

export interface OrderedPort {
  ledger: Ledger;
  order: Order;
}

export type SavedPorts = { ledger: SavedLedger; order: SavedOrder; queued: SavedQueue }[];

export function savePorts(ports: readonly OrderedPort[], rename: Rename): SavedPorts {
  return ports.map(({ ledger, order }) => ({
    ledger: ledger.save(),
    order: order.save(rename),
    queued: order.queue.save(rename),
  }));
}

export function loadPorts(ports: readonly OrderedPort[], saved: SavedPorts, rename: Rename): void {
  ports.forEach(({ ledger, order }, port) => {
    ledger.load(saved[port].ledger);
    order.load(saved[port].order, rename);
    order.queue.load(saved[port].queued, rename);
  });
}
