import type { Retained } from "../../core/messages/operator.js";
import type { Problem } from "../../core/problem.js";
import type { RouteAll, Router } from "./routing.js";

/** One way of saying which outputs a data row goes to. */
export interface Chooser extends Pick<Router, "prepare" | "candidates" | "soleRoute"> {
  /** The data row is `set[base]`, and its controls follow. Fills `chosen`, and returns how many there are. */
  choose(set: Int32Array, base: number, chosen: Int32Array): number | Problem;
  chooseAll?: RouteAll;
  /** Tells apart the outputs of a row that has no controls, without making any. */
  streamsOf?: ((row: number) => string[]) | undefined;
  /** What it knows of earlier rows, if it goes by those. */
  retained?: Retained | undefined;
  /** Fields that were asked for, and that no record had. */
  unseen?(): string[];
  /** Gives its last warnings. */
  review?(): void;
}
