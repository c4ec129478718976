import type { PortNeed } from "../../core/messages/port-type.js";
import type { Results } from "../../core/messages/results.js";

/** Returned by a router for a message that it has found to be bad, and has accounted for itself. */
export const REFUSED = -1;

export const DEMUX_PORTS: PortNeed = { name: "demux", least: 1 };

export type RouteAll = (sets: Results, results: Results, drop: (unrouted: Int32Array, count: number) => void) => void;

/** Says where a data message goes. */
export interface Router {
  /** Holds the outputs that the last call chose. */
  readonly chosen: Int32Array;
  /** Is shown each batch of sets, of at most a vector's length, before they are routed. */
  prepare?(sets: Int32Array, width: number): void;
  /** The places in that batch outside of which no message goes anywhere or is refused, if it can tell. */
  candidates?(): Int32Array | undefined;
  /** The messages of that batch that go to the only output, if there is just one and none is refused. They lie in the arena. */
  soleRoute?(): Int32Array | undefined;
  /** The data message is `set[base]`, and its controls follow it. Returns how many outputs it goes to, or REFUSED. */
  route(set: Int32Array, base: number): number;
  /** The same for a whole batch, if that can be done more quickly and none is refused. It lists for `drop` what no output takes. */
  routeAll?: RouteAll;
}
