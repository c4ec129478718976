// Writes any operator's results to the streams that have their outputs.
import { NO_MESSAGE } from "../core/messages/messages.js";
import type { Results } from "../core/messages/results.js";
import { ROW_SCHEMA } from "../core/rows/layout.js";
import type { Sink } from "../formats/sink.js";
import { Instant } from "../core/time/instant.js";
import { DatedSink, Periods } from "./dated.js";
import { BulkJobs } from "./bulk-jobs.js";
import type { Destination, Destinations } from "./destinations.js";
import { JobBuffers } from "./job-buffers.js";
import { Layouts } from "./layouts/choice.js";
import type { OutputPorts, SavedColumns } from "./output-ports.js";
import { forgetSchemas, type Route, routesOf } from "./routes.js";
import { type StampContext, Stamping, Stamps } from "./stamps.js";
import { Stream } from "./stream.js";

export interface SavedWriter {
  names: string[];
  counts: number[];
  columns: SavedColumns;
}

export interface WriterContext extends StampContext {
  destinations: Destinations;
}

export class Writer {
  /** Of the messages written, by output. */
  readonly counts: number[] = [];
  private readonly routes: (Route | undefined)[] = [];
  private readonly streams = new Map<Destination, Stream>();
  /** The same, in the order they were opened. */
  private readonly opened: Stream[] = [];
  /** The streams that may still need a header. */
  private readonly headless = new Set<Stream>();
  private readonly buffers: JobBuffers;
  readonly layouts: Layouts;
  private readonly stamps: Stamps;
  private readonly bulk: BulkJobs;
  private readonly periods: Periods | undefined;
  private isBulk = false;
  private openSink: ((destination: Destination) => Sink) | undefined;

  /** It refuses what cannot be written, and opens nothing yet. */
  constructor(
    private readonly context: WriterContext,
    readonly outputs: OutputPorts,
  ) {
    this.buffers = new JobBuffers(context.store.arena);
    this.bulk = new BulkJobs(context.store.arena, context.store.schemas);
    this.stamps = new Stamps(context, outputs.description);
    this.layouts = new Layouts(context, outputs, this.stamps);
    const { outName } = context.plan.options;
    if (outName?.seconds) this.periods = new Periods(outName, context.clock, outputs.description);
    context.store.schemas.beforeRetiring(() => {
      this.routes.forEach(forgetSchemas);
    });
  }

  /** How many results there have been. */
  get total(): number {
    return this.outputs.description.isShared || this.outputs.description.layout !== "wide"
      ? this.counts.reduce((sum, count) => sum + count, 0)
      : Math.max(...this.counts);
  }

  open(openSink: (destination: Destination) => Sink): void {
    this.openSink = openSink;
    for (const destination of this.context.destinations.named) this.streamOf(destination);
    this.connect();
  }

  /** Writes the results, and empties the batch. */
  write(results: Results): void {
    if (this.routes.length < this.outputs.names.length) this.connect();
    if (results.count === 0) return;
    const { count } = results;
    results.count = 0;
    if (this.periods) this.writeByTime(results, count, this.periods);
    else if (this.isBulk && results.memory) this.bulk.write(results, count, this.counts);
    else this.writeEach(results, 0, count);
    this.buffers.recall();
  }

  get canAppend(): boolean {
    return this.opened.every(({ sink }) => sink.append !== undefined);
  }

  /** Takes what another writer with the same outputs has written to the stream that it opened with this number. */
  append(number: number, bytes: Uint8Array): void {
    if (this.routes.length < this.outputs.names.length) this.connect();
    const stream = this.opened[number];
    stream.writeHeader(true);
    stream.sink.append?.(bytes);
  }

  writeHeaders(due: boolean): void {
    for (const stream of this.headless) {
      stream.writeHeader(due);
      if (!stream.sink.needsHeader) this.headless.delete(stream);
    }
  }

  /** No more will be written, by this run or a later one. */
  async finish(): Promise<void> {
    for (const { sink } of this.streams.values()) await sink.finish?.();
  }

  save(): SavedWriter {
    return { names: this.outputs.names, counts: this.counts, columns: this.outputs.saveColumns() };
  }

  load({ columns, counts, names }: SavedWriter): void {
    this.outputs.load(names, columns);
    counts.forEach((count, output) => (this.counts[output] = count));
  }

  /** Turns each stream to the file for a result's time. */
  private writeByTime(results: Results, count: number, periods: Periods): void {
    const { outputs, width } = results;
    const time = new Instant();
    let from = 0;
    for (let result = 0; result < count; result++) {
      const period = periods.of(results.loadTime(result, this.context.store.arena.times, time));
      for (let output = outputs[result]; output < outputs[result] + width; output++) {
        for (let route = this.routes[output]; route !== undefined; route = route.next) {
          const { stream } = route;
          if (!(stream.sink instanceof DatedSink) || stream.sink.period === period) continue;
          this.writeEach(results, from, (from = result));
          stream.flush();
          stream.sink.turnTo(period);
        }
      }
    }
    this.writeEach(results, from, count);
  }

  private writeEach(results: Results, from: number, to: number): void {
    const { counts, routes, stamps } = this;
    const { messages, outputs, width } = results;
    const { arena } = this.context.store;
    stamps.forget();
    for (let result = from, at = from * width; result < to; result++) {
      for (let output = outputs[result], end = at + width; at < end; at++, output++) {
        const row = messages[at];
        const schemaId = arena.words[row * 2 + ROW_SCHEMA / 4];
        if (row !== NO_MESSAGE) counts[output]++;
        for (let route = routes[output]; route !== undefined; route = route.next) {
          if (schemaId !== route.schemaId) route.part = route.parts.get((route.schemaId = schemaId)).start;
          const stamp =
            route.stamping === Stamping.NONE
              ? undefined
              : stamps.stampFor(route.stamping, results, result, route.port, row);
          route.stream.addJob(route.part, row, stamp);
        }
      }
    }
  }

  /** Gives the outputs that have been added their routes. */
  private connect(): void {
    const { context, outputs, routes } = this;
    for (let output = routes.length; output < outputs.names.length; output++) {
      const link = (next: Route | undefined, destination: Destination) => {
        const stream = this.streamOf(destination);
        const { ports, stampings } = this.layouts.of(destination);
        const index = ports.length > 1 ? output : 0;
        const { isWide } = stream.layout;
        const layoutPort = isWide ? ports[index] : { ...ports[index], name: outputs.names[output] };
        const [begins, ends] = isWide ? [index === 0, index === ports.length - 1] : [true, true];
        return routesOf(
          context,
          { stream, port: outputs.portAt(output), layoutPort, stamping: stampings[index], begins, ends },
          next,
        );
      };
      routes.push(outputs.destinations[output].reduce(link, undefined));
      this.counts[output] ??= 0;
    }
    this.isBulk = this.bulk.connect(routes);
  }

  private streamOf(destination: Destination): Stream {
    let stream = this.streams.get(destination);
    if (stream) return stream;
    const { layout, ports } = this.layouts.of(destination);
    const open = this.openSink as (destination: Destination) => Sink;
    const sink = destination.pathAt ? new DatedSink(destination, open) : open(destination);
    stream = new Stream(this.context.store.arena, this.buffers, sink, layout, ports);
    this.streams.set(destination, stream);
    this.opened.push(stream);
    this.headless.add(stream);
    return stream;
  }
}
