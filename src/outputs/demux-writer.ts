import { StreamopError } from "../core/errors.js";
import { type Block, memory } from "../core/rows/arena.js";
import { JOB_BYTES, ROW_SCHEMA } from "../core/rows/layout.js";
import { schemaIdOf } from "../core/rows/row.js";
import { SchemaCache } from "../core/rows/schemas.js";
import { Instant } from "../core/time/instant.js";
import type { Spelling } from "../core/time/spelling.js";
import { quoted } from "../core/words.js";
import type { Problem } from "../formats/text/scanner.js";
import { storeJob, type Stream } from "../formats/text/sink.js";
import type { Check } from "../inputs/ports/type-check.js";
import type { Deliveries } from "../operators/demux/routing.js";
import type { Source } from "./layouts/layout.js";
import { ownLayout } from "./layouts/own.js";
import { taggedLayout } from "./layouts/tagged.js";
import { Stamp } from "./stamp.js";
import { type Destination, isPortCalled, type SavedWriter, Writer, type WriterContext } from "./writer.js";

const MOST_JOBS = 1024;

/** A stream, and the jobs that wait for it, as places among the memory's words. */
class Tray {
  private readonly start = memory.allocateZeroed(MOST_JOBS * JOB_BYTES).start >>> 2;
  readonly end = this.start + ((MOST_JOBS * JOB_BYTES) >> 2);
  top = this.start;

  constructor(readonly stream: Stream) {}

  empty(): void {
    if (this.top > this.start) this.stream.run(this.start * 4, this.top * 4);
    this.top = this.start;
  }
}

/** One output in one stream, with the program for the last schema that it had. */
interface Part {
  tray: Tray;
  programs: SchemaCache<Block>;
  schemaId: number;
  program: number;
  /** The same output in another stream. */
  next: Part | undefined;
}

/** Writes each delivery to the streams that have its output. */
export class DemuxWriter extends Writer {
  /** Nothing if every row is sure to fit its outputs. */
  readonly outputProblem: ((output: number, row: number) => Problem | undefined) | undefined;
  private readonly parts: (Part | undefined)[] = [];
  /** For each output, what its tables require of a row. */
  private readonly checks: SchemaCache<Check[]>[] = [];
  private readonly opened = new Map<Destination, Tray>();
  private readonly spelling: Spelling | undefined;
  private readonly time = new Instant();
  private readonly stamp: Stamp;

  constructor(
    context: WriterContext,
    private readonly deliveries: () => Deliveries,
  ) {
    super(context);
    const { clock, destinations, plan, shifts, store, mapper } = context;
    const { outputTime, state, follow } = plan.options;
    const [data] = mapper.mapping.ports;
    this.spelling = outputTime || shifts[0] !== 0n ? clock.spelling(outputTime) : undefined;
    this.stamp = new Stamp(store, plan);
    for (const destination of destinations) this.open(destination);
    const isOneTable = data.isCertain && plan.inputs[0].files.length === 1 && !follow && state === undefined;
    this.outputProblem = isOneTable || !context.writesTables ? undefined : (output, row) => this.problemOf(output, row);
  }

  addOutput(name: string): void {
    const { destinations, directory, store, mapper } = this.context;
    const output = this.names.push(name) - 1;
    this.counts.push(0);
    const chosen = destinations.filter(({ port }) => port === undefined || this.isCalled(port, output));
    const trays = chosen.map((destination) => this.opened.get(destination) as Tray);
    if (directory && chosen.every(({ port }) => port === undefined)) trays.push(this.open(directory(name)));
    const link = (next: Part | undefined, tray: Tray): Part => {
      const programs = this.programsFor(tray.stream, { ...tray.stream.sources[0], name }, 0);
      return { tray, programs, schemaId: 0, program: 0, next };
    };
    this.parts.push(trays.reduce(link, undefined));
    const tables = trays.flatMap(({ stream }) => (stream.syntax.delimiter ? stream.sources[0].columns : []));
    const checksFor = (id: number) =>
      tables.flatMap((columns) => columns.checkFor(mapper.projectionOf(0, store.schemas.get(id))) ?? []);
    this.checks.push(new SchemaCache(store.schemas, checksFor));
  }

  write(): void {
    const { counts, parts, spelling } = this;
    const deliveries = this.deliveries();
    const { count, pairs } = deliveries;
    if (count === 0) return;
    deliveries.count = 0;
    // Schemas may have been retired since the last batch.
    for (const first of parts) for (let part = first; part; part = part.next) part.schemaId = 0;
    let { words } = memory;
    for (let at = 0; at < count * 2; at += 2) {
      const output = pairs[at];
      const row = pairs[at + 1];
      const schemaId = words[row * 2 + ROW_SCHEMA / 4];
      const stamp = spelling && this.stamp.spell(this.time.load(memory.times, row), spelling);
      counts[output]++;
      for (let part = parts[output]; part !== undefined; part = part.next) {
        const { tray } = part;
        if (schemaId !== part.schemaId || tray.top === tray.end || stamp) {
          if (tray.top === tray.end) tray.empty();
          part.program = part.programs.get((part.schemaId = schemaId)).start;
          // Any of these may have made the memory grow.
          words = memory.words;
        }
        storeJob(words, tray.top, part.program, row, stamp);
        tray.top += JOB_BYTES / 4;
      }
      if (stamp) words = memory.words;
    }
    for (const tray of this.opened.values()) tray.empty();
  }

  override load(saved: SavedWriter): void {
    for (const name of saved.names.slice(this.names.length)) this.addOutput(name);
    super.load(saved);
  }

  /** The outputs of `--split-by` are not known beforehand, so a key may turn up whose name another has had as its number. */
  private isCalled(label: string, output: number): boolean {
    const { plan, mapper } = this.context;
    const { otherwise, splitBy } = plan.options;
    const { names } = this;
    if (splitBy === undefined) return isPortCalled(label, [...mapper.mapping.outputs, otherwise ?? ""], output);
    const isNumber = (name: string) => /^o[1-9]\d*$/.test(name);
    if (label !== names[output]) return !isNumber(names[output]) && isPortCalled(label, names, output);
    const rival = isNumber(label) ? names.slice(0, output).at(Number(label.slice(1)) - 1) : undefined;
    if (rival === undefined || isNumber(rival)) return true;
    throw new StreamopError(
      `${splitBy} has the value ${label}, but ${quoted(rival)} has been written to -o ${label}= by its number`,
      "Use --out-dir, which goes by names alone.",
    );
  }

  private open(destination: Destination): Tray {
    const { plan } = this.context;
    const columns = this.columnsOf(destination.port ?? "", 0);
    const source: Source = {
      name: "",
      inputName: plan.inputs[0].name,
      columns,
      isStamped: this.spelling !== undefined,
    };
    const { syntax } = destination;
    const layout = destination.port === undefined ? taggedLayout([source], syntax) : ownLayout(source, syntax);
    const tray = new Tray(this.openStream(destination, layout, [source]));
    this.opened.set(destination, tray);
    return tray;
  }

  private problemOf(output: number, row: number): Problem | undefined {
    const checks = this.checks[output].get(schemaIdOf(row));
    for (let index = 0; index < checks.length; index++) {
      const problem = checks[index](row);
      if (problem) return problem;
    }
    return undefined;
  }
}
