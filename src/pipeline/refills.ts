// With many inputs, one or another runs out after every few results, and each such pause costs something for every port.
// So when one runs out, all the files that are low are read before the operator goes on.
import { THRESHOLDS } from "../core/thresholds.js";
import type { Reader } from "../inputs/reader.js";
import type { Engine } from "./engine.js";

/** An input is low with this share of the most that it has had queued. */
const LOW = 1 / 3;
/** Rows that are dropped or held back fill no queue, and only the operator's turn frees them. */
const MOST_STEPS = 6;

export class Refills {
  private readonly most: number[];
  /** The port that is being looked at, or past the last between rounds. */
  private port = Infinity;
  private steps = 0;

  private constructor(
    private readonly engine: Engine,
    private readonly queuedAt: (port: number) => number,
  ) {
    this.most = engine.mapping.ports.map(() => 0);
  }

  /** Nothing if the inputs are few, or if one may keep a round waiting. */
  static of(engine: Engine): Refills | undefined {
    const { operator, readers } = engine;
    const suits = readers.length >= THRESHOLDS.inputsForRefills && !readers.some(({ input }) => input.isReadOnce);
    return suits && operator.queuedAt ? new Refills(engine, operator.queuedAt.bind(operator)) : undefined;
  }

  begin(): void {
    this.port = this.steps = 0;
  }

  /** The reader to take the next step of the round, or nothing once that is over. */
  next(canRead: (reader: Reader) => boolean): Reader | undefined {
    const { mapping, readers } = this.engine;
    for (const { most } = this; this.port < most.length; this.port++, this.steps = 0) {
      const reader = readers[mapping.ports[this.port].input];
      const queued = this.queuedAt(this.port);
      most[this.port] = Math.max(most[this.port], queued);
      if (queued <= most[this.port] * LOW && this.steps++ < MOST_STEPS && canRead(reader)) return reader;
    }
    return undefined;
  }
}
