// With many inputs, one or another runs out after every few results, and each such pause costs something for every port.
// So when one runs out, all the files that are low are read before the operator goes on.
import { THRESHOLDS } from "../core/thresholds.js";
import type { Reader } from "../inputs/reader.js";
import type { Engine } from "./engine.js";

/** An input is low with this share of the most that it has had queued. */
const LOW_SHARE = 1 / 3;
/** For one input in a round: enough for a chunk and a few batches. Rows that are dropped or held back never fill a queue. */
const MOST_STEPS = 6;

interface Supply {
  reader: Reader;
  ports: number[];
  most: number;
}

export class Refills {
  private readonly supplies: Supply[];

  private constructor(
    { mapping, readers }: Engine,
    private readonly queuedAt: (port: number) => number,
  ) {
    this.supplies = readers.map((reader) => ({ reader, ports: [], most: 0 }));
    mapping.ports.forEach(({ input }, port) => this.supplies[input].ports.push(port));
  }

  /** Nothing if the inputs are few, or if one may keep a round waiting. */
  static of(engine: Engine): Refills | undefined {
    const { operator, readers } = engine;
    const suits = readers.length >= THRESHOLDS.inputsForRefills && !readers.some(({ input }) => input.isReadOnce);
    return suits && operator.queuedAt ? new Refills(engine, operator.queuedAt.bind(operator)) : undefined;
  }

  /** Gives a reader for each step that it is to take. */
  *round(): Generator<Reader> {
    for (const supply of this.supplies)
      for (let steps = 0; this.isLow(supply) && steps < MOST_STEPS && supply.reader.status === "open"; steps++)
        yield supply.reader;
  }

  /** Its ports count together, or one that seldom has a message would have the others' pile up. */
  private isLow(supply: Supply): boolean {
    const queued = supply.ports.reduce((sum, port) => sum + this.queuedAt(port), 0);
    supply.most = Math.max(supply.most, queued);
    return queued <= supply.most * LOW_SHARE;
  }
}
