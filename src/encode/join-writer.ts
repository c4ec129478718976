import { NO_MESSAGE } from "../operators/messages.js";
import { PortType } from "../operators/port-type.js";
import type { Track } from "../operators/track.js";
import { valueFieldsOf } from "../ports/message.js";
import type { Check } from "../ports/type-check.js";
import { leavesOf } from "../rows/fields.js";
import { type Block, kernel, memory } from "../rows/kernel.js";
import { JOB_BYTES } from "../rows/layout.js";
import { shapeIdOf } from "../rows/row.js";
import type { Shape } from "../rows/shape.js";
import type { ShapeCache } from "../rows/shapes.js";
import { Instant } from "../time/instant.js";
import { Interpolator } from "./interpolate.js";
import { JoinStamps, Stamping } from "./join-stamps.js";
import type { Source } from "./layouts/layout.js";
import { ownLayout } from "./layouts/own.js";
import { taggedLayout } from "./layouts/tagged.js";
import { wideLayout } from "./layouts/wide.js";
import { storeJob, type Stream } from "./stream.js";
import { type Destination, isPortCalled, Writer, type WriterContext } from "./writer.js";
import { UsageError } from "../errors.js";

/** One port in one stream. */
interface Part {
  port: number;
  programs: ShapeCache<Block>;
  stamping: Stamping;
}

export function isWide({ plan, taps }: Pick<WriterContext, "plan" | "taps">): boolean {
  return (plan.options.layout ?? (taps.wiring.way === "tagged" ? "tagged" : "wide")) === "wide";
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
    private readonly track: Track,
  ) {
    super(context);
    const { destinations, directory, plan, store, taps } = context;
    const { outputs, ports } = taps.wiring;
    this.jobs = memory.allocateZeroed(track.sets.messages.length * 2 * JOB_BYTES);
    this.listed = memory.allocate(track.sets.messages.byteLength);
    this.stamps = new JoinStamps(context, track);
    this.interpolators = ports.map(({ type }, port) => {
      const isNumeric = type !== PortType.BOOLEAN && type !== PortType.VECTOR_BOOLEAN;
      if (track.alignment.ports[port].match !== "linear" || !isNumeric) return undefined;
      return new Interpolator(store, (shape) => valueFieldsOf(plan, shape, taps.messageOf(port, shape)));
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
  outputCheck(port: number, shape: Shape): Check | undefined {
    const tables = [...this.parts].filter(([{ syntax }]) => syntax.delimiter);
    if (!tables.some(([, parts]) => parts.some((part) => part.port === port))) return undefined;
    return this.columnsOf(this.names[port], port).checkFor(this.context.taps.messageOf(port, shape));
  }

  write(): void {
    const { sets } = this.track;
    const { count, width } = sets;
    if (count === 0) return;
    sets.count = 0;
    this.stamps.forget(count);
    for (let port = 0; port < width; port++) {
      this.counts[port] += this.track.alignment.how === "inner" ? count : this.countMessages(port, count);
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
    const { messages, width } = this.track.sets;
    for (let set = 0; set < count;) {
      const row = messages[set * width + port];
      const job = address + set * stride;
      const program = programs.get(shapeIdOf(row)).start;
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
    const { messages, width } = this.track.sets;
    let present = 0;
    for (let set = 0; set < count; set++) if (messages[set * width + port] !== NO_MESSAGE) present++;
    return present;
  }

  private interpolate(interpolator: Interpolator, port: number, count: number): void {
    const { later, messages, width } = this.track.sets;
    const time = new Instant();
    for (let set = 0, at = port; set < count; set++, at += width) {
      if (later[at] !== NO_MESSAGE)
        messages[at] = interpolator.between(messages[at], later[at], this.track.loadTimeOf(set, time));
    }
  }

  private sourceOf(port: number, stamping: Stamping): Source {
    const { plan, taps } = this.context;
    const { input, name } = taps.wiring.ports[port];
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
    const { plan, taps } = this.context;
    const { ports } = taps.wiring;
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
