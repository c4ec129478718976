// The writer's fast path, for a few streams, where each output goes to one at most and keeps its rows' own times. The
// kernel fills in the jobs. Its twin is the writer's own loop.
import * as layout from "../core/messages/layout.js";
import { MOST_PORTS } from "../core/messages/messages.js";
import type { Results } from "../core/messages/results.js";
import type { Arena } from "../core/rows/arena.js";
import { JOB_BYTES } from "../core/rows/layout.js";
import type { Schemas } from "../core/rows/schemas.js";
import type { Route } from "./routes.js";
import { Stamping } from "./stamps.js";
import type { Stream } from "./stream.js";

const MOST_STREAMS = 16;
const JOBS = 16384;

export class BulkJobs {
  private table: Int32Array;
  /** For each stream, and last for the outputs that have none: room for jobs, and the address at which those end. */
  private readonly rooms: number[] = [];
  private readonly tops: Int32Array;
  private streams: (Stream | undefined)[] = [];
  private routes: readonly (Route | undefined)[] = [];

  constructor(
    private readonly arena: Arena,
    schemas: Schemas,
  ) {
    this.table = arena.newList(wordOf(1, 0));
    this.tops = arena.newList(MOST_STREAMS);
    schemas.beforeRetiring(() => {
      this.forgetParts();
    });
  }

  /** Takes the routes of all outputs so far. Returns whether it can serve them. */
  connect(routes: readonly (Route | undefined)[]): boolean {
    if (routes.length > MOST_PORTS || routes.some((route) => route && (route.stamping !== Stamping.NONE || route.next)))
      return false;
    this.routes = routes;
    this.streams = [...new Set(routes.map((route) => route?.stream))];
    if (this.streams.length > MOST_STREAMS) return false;
    this.table = this.arena.lengthen(this.table, wordOf(routes.length, 0));
    this.streams.forEach(
      (_, place) => (this.tops[place] = this.rooms[place] ??= this.arena.allocateZeroed(JOBS * JOB_BYTES).start),
    );
    routes.forEach((route, output) => {
      this.table[wordOf(output, layout.OUTPUT_TOP)] = this.tops.byteOffset + this.streams.indexOf(route?.stream) * 4;
    });
    return true;
  }

  /** The results must lie in the arena. Adds to `counts`, by output. */
  write({ messages, outputs, width }: Results, count: number, counts: number[]): void {
    const { arena, table } = this;
    for (let at = 0; at < count * width;) {
      const end = Math.min(count * width, at + JOBS);
      while (
        (at = arena.kernel.fillJobs(table.byteOffset, messages.byteOffset, outputs.byteOffset, width, at, end)) < end
      )
        this.learnPart(outputs[Math.floor(at / width)] + (at % width), arena.schemaIdOf(messages[at]));
      this.flush();
    }
    for (let output = 0; output < this.routes.length; output++) {
      counts[output] += table[wordOf(output, layout.OUTPUT_COUNT)];
      table[wordOf(output, layout.OUTPUT_COUNT)] = 0;
    }
  }

  private flush(): void {
    const { rooms, streams, tops } = this;
    for (let place = 0; place < streams.length; place++) {
      const top = tops[place] >>> 0;
      tops[place] = rooms[place];
      if (top > rooms[place]) streams[place]?.write(rooms[place], top);
    }
  }

  private learnPart(output: number, schemaId: number): void {
    const slot = wordOf(output, layout.OUTPUT_PARTS + (schemaId % layout.OUTPUT_SLOTS) * 8);
    this.table[slot + 1] = this.routes[output]?.parts.get(schemaId).start ?? 0;
    this.table[slot] = schemaId + 1;
  }

  /** The routes may have outgrown the table. */
  private forgetParts(): void {
    for (let output = 0; wordOf(output + 1, 0) <= this.table.length; output++)
      this.table.fill(0, wordOf(output, layout.OUTPUT_PARTS), wordOf(output + 1, 0));
  }
}

function wordOf(output: number, offset: number): number {
  return (output * layout.OUTPUT_BYTES + offset) / 4;
}
