import { type Block, memory } from "../core/rows/arena.js";
import { leavesOf } from "../core/rows/fields.js";
import { SchemaCache } from "../core/rows/schemas.js";
import type { RowStore } from "../core/rows/store.js";
import type { Clock } from "../core/time/clock.js";
import { compileProgram, conversionFor, STAMP, type Syntax, type Token } from "../formats/text/program.js";
import { type ByteSink, Stream } from "../formats/text/sink.js";
import type { PortMapper } from "../inputs/ports/mapper.js";
import { valueFieldsOf } from "../inputs/ports/projection.js";
import type { Plan } from "../plan/plan.js";
import { type Column, Columns } from "./columns.js";
import type { Layout, Source } from "./layouts/layout.js";
import { SOURCE_STAMP } from "./layouts/spelling.js";

/** Somewhere that output goes: all ports, or the one that `port` names. */
export interface Destination {
  port?: string;
  sink: ByteSink;
  syntax: Syntax;
}

export interface WriterContext {
  plan: Plan;
  store: RowStore;
  mapper: PortMapper;
  clock: Clock;
  /** What was added to each port's times. */
  shifts: bigint[];
  destinations: Destination[];
  /** The destinations of `--out-dir` for an output that has no file of its own. */
  directory: ((name: string) => Destination) | undefined;
  writesTables: boolean;
  onFormula: (row: number) => void;
}

export interface SavedWriter {
  names: string[];
  counts: number[];
  columns: [owner: string, Column[]][];
}

/** A name comes before a number: `o2` means the second port only if none is called that. */
export function isPortCalled(label: string, names: readonly string[], index: number): boolean {
  return label === names[index] || (label === `o${index + 1}` && !names.includes(label));
}

/** What the writers of both operators share: streams, their programs, and the count for each output. */
export abstract class Writer {
  readonly names: string[] = [];
  readonly counts: number[] = [];
  private readonly streams: Stream[] = [];
  private readonly columns = new Map<string, Columns>();

  constructor(protected readonly context: WriterContext) {}

  /** Writes the operator's batch of results, and empties it. */
  abstract write(): void;

  writeHeaders(due: boolean): void {
    for (const stream of this.streams) stream.writeHeader(due);
  }

  save(): SavedWriter {
    const columns = [...this.columns].flatMap(([owner, { fixed }]): SavedWriter["columns"] =>
      fixed ? [[owner, fixed]] : [],
    );
    return { names: this.names, counts: this.counts, columns };
  }

  load({ counts, columns }: SavedWriter): void {
    counts.forEach((count, output) => (this.counts[output] = count));
    for (const [owner, fixed] of columns) this.columnsOf(owner, 0).fixed = fixed;
  }

  /** The columns of an output port, or with the owner "", of all. They hold messages from the input port `port`. */
  protected columnsOf(owner: string, port: number): Columns {
    const columns = this.columns.get(owner) ?? new Columns(this.context.mapper.mapping.ports[port]);
    this.columns.set(owner, columns);
    return columns;
  }

  protected openStream({ sink, syntax }: Destination, layout: Layout, sources: readonly Source[]): Stream {
    const stream = new Stream(sink, syntax, layout, sources, this.context.onFormula);
    this.streams.push(stream);
    return stream;
  }

  /** The programs that write one port's messages to a stream. A program has one stamp, so a record with two has a second `half`. */
  protected programsFor({ layout, syntax }: Stream, source: Source, port: number, half = 0): SchemaCache<Block> {
    const { plan, store, mapper } = this.context;
    const compile = (id: number) => {
      const schema = id === 0 ? undefined : store.schemas.get(id);
      const content = schema && { ...mapper.projectionOf(port, schema), schema };
      const values = new Set(content && leavesOf(valueFieldsOf(plan, content.schema, content)).map(({ cell }) => cell));
      const toJson = conversionFor(mapper.mapping.ports[port].type, (cell) => values.has(cell));
      return compileProgram(halvesOf(layout.tokens(source, content))[half], schema, syntax, toJson);
    };
    return new SchemaCache(store.schemas, compile, (program) => {
      memory.free(program);
    });
  }
}

function halvesOf(tokens: Token[]): Token[][] {
  const at = tokens.indexOf(SOURCE_STAMP);
  return at < 0 ? [tokens, []] : [tokens.slice(0, at), [STAMP, ...tokens.slice(at + 1)]];
}
