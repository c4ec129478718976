import { UsageError } from "../core/errors.js";
import { NO_MESSAGE } from "../core/messages/messages.js";
import { PortType } from "../core/messages/port-type.js";
import { type Block, kernel, memory } from "../core/rows/arena.js";
import { leavesOf } from "../core/rows/fields.js";
import { JOB_BYTES } from "../core/rows/layout.js";
import { schemaIdOf } from "../core/rows/row.js";
import type { Schema } from "../core/rows/schema.js";
import type { SchemaCache } from "../core/rows/schemas.js";
import { Instant } from "../core/time/instant.js";
import { storeJob, type Stream } from "../formats/text/sink.js";
import { valueFieldsOf } from "../inputs/ports/projection.js";
import type { Check } from "../inputs/ports/type-check.js";
import type { Matcher } from "../operators/align/matcher.js";
import { Interpolator } from "../operators/join/interpolate.js";
import type { Source } from "./layouts/layout.js";
import { ownLayout } from "./layouts/own.js";
import { taggedLayout } from "./layouts/tagged.js";
import { wideLayout } from "./layouts/wide.js";
import { JoinStamps, Stamping } from "./stamps.js";
import { type Destination, isPortCalled, Writer, type WriterContext } from "./writer.js";

/** One port in one stream. */
interface Part {
  port: number;
  programs: SchemaCache<Block>;
  stamping: Stamping;
}

export function isWide({ plan, mapper }: Pick<WriterContext, "plan" | "mapper">): boolean {
  return (plan.options.layout ?? (mapper.mapping.way === "tagged" ? "tagged" : "wide")) === "wide";
}

/** Writes each set to the streams that have its ports. */
export class JoinWriter extends Writer {
  private readonly parts = new Map<Stream, Part[]>();
  private readonly jobs: Block;
  /** The sets' messages, where the kernel can see them. */
  private readonly listed: Block;
  private readonly stamps: JoinStamps;
  private readonly interpolators: (Interpolator | undefined)[];

  constructor(
    context: WriterContext,
    private readonly matcher: Matcher,
  ) {
    super(context);
    const { destinations, directory, plan, store, mapper } = context;
    const { outputs, ports } = mapper.mapping;
    this.jobs = memory.allocateZeroed(matcher.sets.messages.length * 2 * JOB_BYTES);
    this.listed = memory.allocate(matcher.sets.messages.byteLength);
    this.stamps = new JoinStamps(context, matcher);
    this.interpolators = ports.map(({ type }, port) => {
      const isNumeric = type !== PortType.BOOLEAN && type !== PortType.VECTOR_BOOLEAN;
      if (matcher.alignment.ports[port].match !== "linear" || !isNumeric) return undefined;
      return new Interpolator(store, (schema) => valueFieldsOf(plan, schema, mapper.projectionOf(port, schema)));
    });
    outputs.forEach((name, port) => {
      this.names.push(name);
      this.counts.push(0);
      const own = destinations.filter(
        (destination) => destination.port && isPortCalled(destination.port, outputs, port),
      );
      for (const destination of own.length === 0 && directory ? [directory(name)] : own) this.addOwn(destination, port);
      this.columnsOf(name, port);
    });
    for (const destination of destinations) if (destination.port === undefined) this.addAll(destination);
    if (
      plan.options.sourceTimes &&
      ![...this.parts.values()].flat().some(({ stamping }) => stamping === Stamping.SOURCE)
    ) {
      throw new UsageError("--source-times cannot apply where only the lead is written", "Leave it out.");
    }
  }

  /** What the tables that a port goes to require of its messages. */
  outputCheck(port: number, schema: Schema): Check | undefined {
    const tables = [...this.parts].filter(([{ syntax }]) => syntax.delimiter);
    if (!tables.some(([, parts]) => parts.some((part) => part.port === port))) return undefined;
    return this.columnsOf(this.names[port], port).checkFor(this.context.mapper.projectionOf(port, schema));
  }

  write(): void {
    const { sets } = this.matcher;
    const { count, width } = sets;
    if (count === 0) return;
    sets.count = 0;
    this.stamps.forget(count);
    for (let port = 0; port < width; port++) {
      this.counts[port] += this.matcher.alignment.how === "inner" ? count : this.countMessages(port, count);
      const interpolator = this.interpolators[port];
      if (interpolator) this.interpolate(interpolator, port, count);
    }
    new Int32Array(memory.words.buffer, this.listed.start, count * width).set(sets.messages.subarray(0, count * width));
    for (const [stream, parts] of this.parts) {
      parts.forEach((part, column) => {
        this.fillColumn(part, this.jobs.start + column * JOB_BYTES, parts.length * JOB_BYTES, count);
      });
      stream.run(this.jobs.start, this.jobs.start + count * parts.length * JOB_BYTES);
    }
  }

  /** Gives one part its job in each set. */
  private fillColumn({ port, programs, stamping }: Part, address: number, stride: number, count: number): void {
    const { messages, width } = this.matcher.sets;
    for (let set = 0; set < count;) {
      const row = messages[set * width + port];
      const job = address + set * stride;
      const program = programs.get(schemaIdOf(row)).start;
      if (stamping === Stamping.NONE) {
        set += kernel.fillJobs(
          job,
          stride,
          this.listed.start + (set * width + port) * 4,
          width * 4,
          count - set,
          program,
        );
      } else {
        const stamp = this.stamps.stampFor(stamping, set++, port, row);
        storeJob(memory.words, job / 4, program, row, stamp);
      }
    }
  }

  private countMessages(port: number, count: number): number {
    const { messages, width } = this.matcher.sets;
    let present = 0;
    for (let set = 0; set < count; set++) if (messages[set * width + port] !== NO_MESSAGE) present++;
    return present;
  }

  private interpolate(interpolator: Interpolator, port: number, count: number): void {
    const { later, messages, width } = this.matcher.sets;
    const time = new Instant();
    for (let set = 0, at = port; set < count; set++, at += width) {
      if (later[at] !== NO_MESSAGE)
        messages[at] = interpolator.between(messages[at], later[at], this.matcher.loadTimeOf(set, time));
    }
  }

  private sourceOf(port: number, stamping: Stamping): Source {
    const { plan, mapper } = this.context;
    const { input, name } = mapper.mapping.ports[port];
    return {
      name,
      inputName: plan.inputs[input].name,
      columns: this.columnsOf(name, port),
      isStamped: stamping !== Stamping.NONE,
      hasSourceTime: plan.options.sourceTimes && !this.writesWide && this.stamps.isMatched(port),
    };
  }

  /** Source times go to the wide layout where there is one. */
  private get writesWide(): boolean {
    return isWide(this.context) && this.context.destinations.some(({ port }) => port === undefined);
  }

  private partsOf(stream: Stream, source: Source, port: number, stamping: Stamping): Part[] {
    const stampings = source.hasSourceTime ? [stamping, Stamping.SOURCE] : [stamping];
    return stampings.map((own, half) => ({
      port,
      programs: this.programsFor(stream, source, port, half),
      stamping: own,
    }));
  }

  private addOwn(destination: Destination, port: number): void {
    const stamping = this.stamps.ownStamping(port);
    const source = this.sourceOf(port, stamping);
    const stream = this.openStream(destination, ownLayout(source, destination.syntax), [source]);
    this.parts.set(stream, this.partsOf(stream, source, port, stamping));
  }

  private addAll(destination: Destination): void {
    const { plan, mapper } = this.context;
    const { ports } = mapper.mapping;
    const { syntax } = destination;
    const wide = isWide(this.context);
    const stampings = ports.map((_, port) =>
      wide ? this.stamps.wideStamping(port, syntax) : this.stamps.ownStamping(port),
    );
    const sources = stampings.map((stamping, port) => this.sourceOf(port, stamping));
    const [{ isCertain, template }] = ports;
    const times = leavesOf(template.fields).filter(({ cell }) => template.timeCells.includes(cell));
    const options = {
      key: plan.options.by,
      sourceTimes: plan.options.sourceTimes,
      leadIsTable: isCertain,
      timeName: times.length === 1 ? times[0].path : "",
    };
    const stream = this.openStream(
      destination,
      wide ? wideLayout(sources, syntax, options) : taggedLayout(sources, syntax),
      sources,
    );
    this.parts.set(
      stream,
      sources.flatMap((source, port) => this.partsOf(stream, source, port, stampings[port])),
    );
  }
}
