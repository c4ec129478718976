import { NO_MESSAGE } from "../operators/messages.js";
import { PortType } from "../operators/port-type.js";
import type { Track } from "../operators/track.js";
import { valueFieldsOf } from "../ports/message.js";
import type { Check } from "../ports/type-check.js";
import { leavesOf } from "../rows/fields.js";
import type { Block } from "../rows/kernel.js";
import { shapeIdOf } from "../rows/row.js";
import type { Shape } from "../rows/shape.js";
import type { ShapeCache } from "../rows/shapes.js";
import { Interpolator } from "./interpolate.js";
import { JoinStamps, Stamping } from "./join-stamps.js";
import type { Source } from "./layouts/layout.js";
import { ownLayout } from "./layouts/own.js";
import { taggedLayout } from "./layouts/tagged.js";
import { wideLayout } from "./layouts/wide.js";
import type { Stream } from "./stream.js";
import { type Destination, isPortCalled, Writer, type WriterContext } from "./writer.js";

/** One port in one stream. */
interface Part {
  port: number;
  stream: Stream;
  programs: ShapeCache<Block>;
  stamping: Stamping;
  /** Whether something is written when the port has no message. */
  fillsGaps: boolean;
}

export function isWide({ plan, taps }: Pick<WriterContext, "plan" | "taps">): boolean {
  return (
    plan.command === "join" && (plan.options.layout ?? (taps.wiring.way === "tagged" ? "tagged" : "wide")) === "wide"
  );
}

/** Writes each set to the streams that have its ports. */
export class JoinWriter extends Writer {
  private readonly parts: Part[] = [];
  private readonly stamps: JoinStamps;
  private readonly interpolators: (Interpolator | undefined)[];

  constructor(
    context: WriterContext,
    private readonly track: Track,
  ) {
    super(context);
    const { destinations, directory, plan, store, taps } = context;
    const { outputs, ports } = taps.wiring;
    this.stamps = new JoinStamps(context, track);
    this.interpolators = ports.map(({ type }, port) => {
      const isNumeric = type !== PortType.BOOLEAN && type !== PortType.VECTOR_BOOLEAN;
      if (track.alignment.ports[port].match !== "linear" || !isNumeric) return undefined;
      return new Interpolator(store, (shape) => valueFieldsOf(plan, shape, taps.messageOf(port, shape)));
    });
    outputs.forEach((name, port) => {
      this.names.push(name);
      this.counts.push(0);
      const own = destinations.filter((destination) => destination.port && isPortCalled(destination.port, name, port));
      for (const destination of own.length === 0 && directory ? [directory(name)] : own) this.addOwn(destination, port);
      this.columnsOf(name, port);
    });
    for (const destination of destinations) if (destination.port === undefined) this.addAll(destination);
  }

  /** What the tables that a port goes to require of its messages. */
  outputCheck(port: number, shape: Shape): Check | undefined {
    if (!this.parts.some((part) => part.port === port && part.stream.syntax.delimiter)) return undefined;
    return this.columnsOf(this.names[port], port).checkFor(this.context.taps.messageOf(port, shape));
  }

  write(): void {
    const { counts, parts, stamps } = this;
    const { sets } = this.track;
    const { count, later, messages, width } = sets;
    sets.count = 0;
    for (let set = 0, base = 0; set < count; set++, base += width) {
      stamps.enter(set);
      for (let port = 0; port < width; port++) {
        if (messages[base + port] !== NO_MESSAGE) counts[port]++;
        if (later[base + port] !== NO_MESSAGE) this.interpolate(set, port);
      }
      for (let index = 0; index < parts.length; index++) {
        const part = parts[index];
        const row = messages[base + part.port];
        if (row === NO_MESSAGE && !part.fillsGaps) continue;
        const stamp = part.stamping === Stamping.NONE ? stamps.none : stamps.stampFor(part.stamping, part.port, row);
        part.stream.add(part.programs.get(shapeIdOf(row)).start, row, stamp);
      }
    }
    if (count > 0) this.flush();
  }

  private interpolate(set: number, port: number): void {
    const { later, messages, times, width } = this.track.sets;
    const at = set * width + port;
    const time = this.stamps.time.load(times, set * 2);
    messages[at] = this.interpolators[port]?.between(messages[at], later[at], time) ?? messages[at];
  }

  private sourceOf(port: number, stamping: Stamping): Source {
    const { plan, taps } = this.context;
    const { input, name } = taps.wiring.ports[port];
    return {
      name,
      inputName: plan.inputs[input].name,
      columns: this.columnsOf(name, port),
      isStamped: stamping !== Stamping.NONE,
    };
  }

  private addOwn(destination: Destination, port: number): void {
    const stamping = this.stamps.ownStamping(port);
    const source = this.sourceOf(port, stamping);
    const stream = this.openStream(destination, ownLayout(source, destination.syntax), [source]);
    this.parts.push({ port, stream, programs: this.programsFor(stream, source, port), stamping, fillsGaps: false });
  }

  private addAll(destination: Destination): void {
    const { plan, taps } = this.context;
    const { ports } = taps.wiring;
    const { syntax } = destination;
    const fillsGaps = isWide(this.context);
    const stampings = ports.map((_, port) =>
      fillsGaps ? this.stamps.wideStamping(port, syntax) : this.stamps.ownStamping(port),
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
      fillsGaps ? wideLayout(sources, syntax, options) : taggedLayout(sources, syntax),
      sources,
    );
    sources.forEach((source, port) => {
      this.parts.push({
        port,
        stream,
        programs: this.programsFor(stream, source, port),
        stamping: stampings[port],
        fillsGaps,
      });
    });
  }
}
