import type { RouteAll } from "./routing.js";

/** One way of saying which outputs a data row goes to. */
export interface Chooser {
  /** The data row is `set[base]`, and its controls follow. Fills `chosen`, and returns how many there are. */
  choose(set: Int32Array, base: number, chosen: Int32Array): number;
  chooseAll?: RouteAll;
  /** Tells apart the outputs of a row that has no controls, without making any. */
  streamsOf?: (row: number) => string[];
  /** Fields that were asked for, and that no record had. */
  unseen?(): string[];
  /** Fields whose value was asked for, and that were objects. */
  objects?(): string[];
}
