import type { Problem } from "../decode/scanner.js";
import type { Deliveries } from "../operators/routing.js";
import type { Check } from "../ports/type-check.js";
import { type Block, memory } from "../rows/kernel.js";
import { shapeIdOf } from "../rows/row.js";
import { ShapeCache } from "../rows/shapes.js";
import { ticksAt } from "../time/instant.js";
import type { Source } from "./layouts/layout.js";
import { ownLayout } from "./layouts/own.js";
import { taggedLayout } from "./layouts/tagged.js";
import { Stamp } from "./stamp.js";
import type { Stream } from "./stream.js";
import { type Destination, isPortCalled, type SavedWriter, Writer, type WriterContext } from "./writer.js";

interface Part {
  stream: Stream;
  programs: ShapeCache<Block>;
}

/** Writes each delivery to the streams that have its output. */
export class DemuxWriter extends Writer {
  /** Nothing if every row is sure to fit its outputs. */
  readonly outputProblem: ((output: number, row: number) => Problem | undefined) | undefined;
  private readonly parts: Part[][] = [];
  /** For each output, what its tables require of a row. */
  private readonly checks: ShapeCache<Check[]>[] = [];
  private readonly opened = new Map<Destination, Stream>();
  private readonly spell: ((ticks: bigint) => string) | undefined;
  private readonly stamp: Stamp;

  constructor(
    context: WriterContext,
    private readonly deliveries: () => Deliveries,
  ) {
    super(context);
    const { clock, destinations, plan, shifts, store, taps } = context;
    const { outputTime, state, follow } = plan.options;
    const [data] = taps.wiring.ports;
    this.spell = outputTime || shifts[0] !== 0n ? clock.speller(outputTime) : undefined;
    this.stamp = new Stamp(store);
    for (const destination of destinations) this.opened.set(destination, this.open(destination));
    const isOneTable = data.isCertain && plan.inputs[0].files.length === 1 && !follow && state === undefined;
    this.outputProblem = isOneTable ? undefined : (output, row) => this.problemOf(output, row);
  }

  addOutput(name: string): void {
    const { destinations, directory, store, taps } = this.context;
    const output = this.names.push(name) - 1;
    this.counts.push(0);
    const chosen = destinations.filter(({ port }) => port === undefined || isPortCalled(port, name, output));
    const streams = chosen.map((destination) => this.opened.get(destination) as Stream);
    if (directory && chosen.every(({ port }) => port === undefined)) streams.push(this.open(directory(name)));
    this.parts.push(
      streams.map((stream) => ({ stream, programs: this.programsFor(stream, { ...stream.sources[0], name }, 0) })),
    );
    const tables = streams.filter(({ syntax }) => syntax.delimiter).map(({ sources }) => sources[0].columns);
    const checksFor = (id: number) =>
      tables.flatMap((columns) => columns.checkFor(taps.messageOf(0, store.shapes.get(id))) ?? []);
    this.checks.push(new ShapeCache(store.shapes, checksFor));
  }

  write(): void {
    const { counts, spell, stamp } = this;
    const deliveries = this.deliveries();
    const { count, pairs } = deliveries;
    deliveries.count = 0;
    for (let at = 0; at < count * 2; at += 2) {
      const row = pairs[at + 1];
      const parts = this.parts[pairs[at]];
      counts[pairs[at]]++;
      if (spell) stamp.write(spell(ticksAt(memory.times, row)));
      for (let index = 0; index < parts.length; index++)
        parts[index].stream.add(parts[index].programs.get(shapeIdOf(row)).start, row, stamp);
    }
    if (count > 0) this.flush();
  }

  override load(saved: SavedWriter): void {
    for (const name of saved.names.slice(this.names.length)) this.addOutput(name);
    super.load(saved);
  }

  private open(destination: Destination): Stream {
    const { plan } = this.context;
    const columns = this.columnsOf(destination.port ?? "", 0);
    const source: Source = { name: "", inputName: plan.inputs[0].name, columns, isStamped: this.spell !== undefined };
    const { syntax } = destination;
    const layout = destination.port === undefined ? taggedLayout([source], syntax) : ownLayout(source, syntax);
    return this.openStream(destination, layout, [source]);
  }

  private problemOf(output: number, row: number): Problem | undefined {
    const checks = this.checks[output].get(shapeIdOf(row));
    for (let index = 0; index < checks.length; index++) {
      const problem = checks[index](row);
      if (problem) return problem;
    }
    return undefined;
  }
}
