// Chooses how each destination sets out the outputs that go to it.
import { UsageError } from "../../core/errors.js";
import { remembered } from "../../core/remembered.js";
import { leavesOf } from "../../core/rows/fields.js";
import type { SinkFormat } from "../../formats/sink.js";
import type { Columns } from "../columns.js";
import type { OutputDescription } from "../description.js";
import type { Destination } from "../destinations.js";
import type { OutputContext, OutputPorts } from "../output-ports.js";
import { Stamping, type Stamps } from "../stamps.js";
import type { Layout, LayoutPort } from "./layout.js";
import { JOINED_TIME } from "./parts.js";
import { plainLayout } from "./plain.js";
import { outOfTagsWay, taggedLayout } from "./tagged.js";
import { wideLayout, type WideOptions } from "./wide.js";

export interface Arrangement {
  layout: Layout;
  ports: LayoutPort[];
  /** For each of those. */
  stampings: Stamping[];
}

export class Layouts {
  private readonly chosen = new Map<Destination, Arrangement>();

  /** Files that differ only in their rows share an arrangement: tables by their columns, and others by their format. */
  private readonly shared = new Map<Columns | SinkFormat, Arrangement>();

  constructor(
    private readonly context: OutputContext,
    private readonly outputs: OutputPorts,
    private readonly stamps: Stamps,
  ) {
    const known = [...new Set([...context.destinations.named, ...outputs.destinations.flat()])];
    const sourceTimes = known.flatMap((destination) =>
      this.of(destination).ports.map(({ hasSourceTime }) => hasSourceTime),
    );
    if (outputs.description.sourceTimes && !this.writesWide && !sourceTimes.includes(true))
      throw new UsageError("--source-times cannot apply where only the lead is written", "Leave it out.");
  }

  /** The fields that hold the time in a destination's records, as `--time` would name them. */
  timeFieldsOf(destination: Destination): string[] {
    const { fields, timeCells } = this.outputs.portAt(this.outputsIn(destination)[0]).template;
    const { layout, ports } = this.of(destination);
    const leaves = leavesOf(fields);
    const times = timeCells.flatMap((cell) => leaves.find((leaf) => leaf.cell === cell) ?? []);
    if (times.length === 0 || (times.length > 1 && ports[0].isStamped)) return [JOINED_TIME];
    const isTagged = this.kindOf(destination) === "tagged";
    return times.map((leaf) => {
      if (leaf.id === leaf.path) return isTagged ? outOfTagsWay(leaf.path, ports[0]) : leaf.path;
      // The name repeats an earlier one: a table keeps it so, and JSON makes it unique.
      if (destination.format.isFlat) return String(leaves.indexOf(leaf) + (isTagged ? 2 : 1));
      return layout.isWide ? leaf.path : leaf.id;
    });
  }

  private kindOf({ port }: Destination): OutputDescription["layout"] {
    return port === undefined ? this.outputs.description.layout : "plain";
  }

  /** Source times go to the wide layout where there is one. */
  private get writesWide(): boolean {
    return (
      this.outputs.description.layout === "wide" &&
      this.context.destinations.named.some(({ port }) => port === undefined)
    );
  }

  /** Of those that share their messages, the first stands for all. */
  private outputsIn(destination: Destination): number[] {
    const { description, destinations } = this.outputs;
    return description.isShared
      ? [0]
      : destinations.flatMap((own, output) => (own.includes(destination) ? output : []));
  }

  of(destination: Destination): Arrangement {
    const { format, port } = destination;
    if (!this.outputs.description.isShared || port === undefined)
      return remembered(this.chosen, destination, () => this.arrange(destination));
    const kind = format.isFlat ? this.outputs.columnsOf(destination, 0) : format;
    return remembered(this.shared, kind, () => this.arrange(destination));
  }

  private arrange(destination: Destination): Arrangement {
    const { outputs, stamps } = this;
    const { plan } = this.context;
    const { sourceTimes = false, times } = outputs.description;
    const { isFlat } = destination.format;
    const kind = this.kindOf(destination);
    const numbers = this.outputsIn(destination);
    const stampings = numbers.map((output) =>
      kind === "wide" ? stamps.wideStampingOf(output, isFlat) : stamps.stampingOf(outputs.portAt(output)),
    );
    const ports = numbers.map((output, index) => ({
      name: outputs.names.at(output) ?? "",
      inputName: plan.inputs[outputs.portAt(output).input].name,
      keyFields: plan.inputs[outputs.portAt(output).input].keyFields,
      columns: outputs.columnsOf(destination, output),
      isStamped: stampings[index] !== Stamping.NONE,
      hasSourceTime: sourceTimes && !this.writesWide && (output > 0 || times !== "first"),
    }));
    const layout =
      kind === "plain"
        ? plainLayout(ports[0])
        : kind === "tagged"
          ? taggedLayout(ports)
          : wideLayout(ports, this.wideOptions(isFlat));
    return { layout, ports, stampings };
  }

  private wideOptions(isFlat: boolean): WideOptions {
    const { ports, sourceTimes = false } = this.outputs.description;
    const [{ isCertain, template }] = ports;
    const times = leavesOf(template.fields).filter(({ cell }) => template.timeCells.includes(cell));
    return {
      isFlat,
      sourceTimes,
      leadIsTable: isCertain,
      timeName: times.length === 1 ? times[0].path : "",
    };
  }
}
