import type { Problem } from "../problem.js";
import type { Instant } from "../time/instant.js";
import type { Ledger, PortAccounts } from "./ledger.js";
import type { Rename } from "./messages.js";
import type { Results } from "./results.js";

/** What the command and the library drive. An operator is synchronous, and knows no bytes, files or clocks. */
export interface Operator<Saved = unknown> {
  readonly ledgers: readonly Ledger[];
  /** What it has emitted. The caller takes them, and sets their count to zero, after each step. */
  readonly results: Results;
  /** The port that the next result waits for. */
  readonly awaited: number;
  offer(port: number, message: number): void;
  /** `areRising` promises that each message is later than the one before it. */
  offerAll(port: number, messages: Int32Array, areRising: boolean): void;
  /** Says that a port has no more messages. */
  close(port: number): void;
  /** Stops waiting for a port until its next message, if another has messages. Returns whether it did. */
  giveUp(port: number): boolean;
  /** Stops waiting for the awaited port with the results that lie this far behind another port. Returns whether there are new ones. */
  limitWait?(most: Instant): boolean;
  /** The port will bring nothing more up to and including this time. */
  pass(port: number, time: Instant): void;
  /** No result from now on has an earlier time. */
  horizon(): Instant;
  /** For each port, how far it has come. */
  progress(): PortProgress[];
  /** How many messages of a port wait for their turn. An operator that takes many inputs should tell. */
  queuedAt?(port: number): number;
  /** Adds to the results. Returns whether there may be more. */
  step(): boolean;
  /** Drops what can no longer match. If that `isRoutine`, it may leave what is costly to find until the next time. */
  tidy(isRoutine?: boolean): void;
  accounts(): PortAccounts[];
  /** Plain JSON that names every message the operator still needs. */
  save(rename: Rename): Saved;
  load(saved: Saved, rename: Rename): void;
}

export interface PortProgress {
  /** Minus infinity before its first message. */
  newest: Instant;
  /** The one before that, where it is known. */
  previous?: Instant | undefined;
  /** Whether results wait for it. */
  isAwaited: boolean;
}

/** What an operator knows apart from its messages, and so need not save and load each time that they move. */
export interface Retained {
  /** Roughly. It counts towards `--max-buffer`. */
  readonly bytes: number;
  /** How many keys of `--by` it knows, and so expects to come again. */
  readonly keys: number;
  /** How many rows it has summed up and not yet written. Some may be missed unless `save` has just been called. */
  readonly openRows?: number;
  /** What takes the room, and how to make it less. */
  readonly whenFull: Problem;
  /** Plain JSON, in which a key `line` is a line of an input. */
  save(): unknown;
  /** In place of all that it holds. */
  load(saved: unknown): void;
}
