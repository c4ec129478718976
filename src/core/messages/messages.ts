/**
 * To an operator a message is a positive whole number. Its time is `times[message]` and `times[message + 1]`, and what
 * else it holds is its owner's business.
 */
export interface Messages {
  readonly times: Float64Array;
  /** A small number that is the same for messages that may match. */
  keyOf(message: number): number;
}

export const NO_MESSAGE = 0;

/** Renames messages as state is saved or loaded. It maps NO_MESSAGE to itself. */
export type Rename = (message: number) => number;

export const MOST_PORTS = 1024;

/** Of an operator whose outputs are named by its data. */
export const MOST_OUTPUTS = 100_000;
