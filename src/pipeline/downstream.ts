// Where a step's records go: to files, or to the next step.
import { UsageError } from "../core/errors.js";
import { dirname } from "node:path";
import type { Sink, SinkContext } from "../formats/sink.js";
import type { Channel } from "../io/channel.js";
import { hasLostReader, type Outputs } from "../io/outputs.js";
import { isTerminal } from "../io/terminal.js";
import { contentOf, type Destination } from "../outputs/destinations.js";
import type { Plan } from "../plan/plan.js";

export interface Downstream {
  /** Whether the step should wait before it writes more. It is notified when that changes. */
  readonly isCongested: boolean;
  /** Whether nobody is left to read what it writes. */
  readonly isAbandoned: boolean;
  openSink(destination: Destination, context: SinkContext): Sink;
  /** The sinks that are known before the first row have been opened. */
  begin(): void;
  /** Passes on what has been gathered, as input has paused. */
  send(): void;
  /** Throws a failure to write. */
  check(): void;
}

export class FileDownstream implements Downstream {
  private hasBegun = false;

  constructor(
    private readonly outputs: Outputs,
    private readonly plan: Plan,
  ) {}

  get isCongested(): boolean {
    return this.outputs.isCongested;
  }

  get isAbandoned(): boolean {
    const { all } = this.outputs;
    const { state, statsFile } = this.plan.options;
    if (!this.outputs.hasLostReader) return false;
    return state !== undefined || all.every((output) => hasLostReader(output) || output.location.path === statsFile);
  }

  openSink(destination: Destination, context: SinkContext): Sink {
    const { format, isInFolder, path, pathAt } = destination;
    const isText = format.reading !== undefined;
    if (isInFolder) this.outputs.needFolder(dirname(path));
    const output = this.outputs.add(path, contentOf(destination), {
      isPassing: pathAt !== undefined,
      isUsefulInPart: isText,
    });
    if (!format.isFlat) output.appendage?.expect(Buffer.from("{"));
    if (!isText && output.location.descriptor === 1 && isTerminal(1))
      throw new UsageError("Parquet is not text, so it is not written to a terminal", "Name a file: -o FILE.parquet");
    if (this.hasBegun) this.outputs.open();
    return format.open(output, context);
  }

  begin(): void {
    if (this.plan.options.outDir !== undefined) this.outputs.needFolder(this.plan.options.outDir);
    this.outputs.open();
    this.hasBegun = true;
  }

  send(): void {
    this.outputs.sendSoon();
  }

  check(): void {
    this.outputs.check();
  }
}

/** Of the files, a step before the last writes only the rejects. */
export class ChannelDownstream implements Downstream {
  constructor(
    readonly channel: Channel,
    private readonly outputs: Outputs,
    private readonly writesRejects: boolean,
  ) {}

  get isCongested(): boolean {
    return this.channel.isCongested || this.outputs.isCongested;
  }

  get isAbandoned(): boolean {
    return this.channel.hasLostReader;
  }

  openSink({ format }: Destination, context: SinkContext): Sink {
    // What a spreadsheet would make of a cell is for the last step to say.
    return format.open(this.channel, { ...context, onFormula: () => undefined });
  }

  begin(): void {
    if (this.writesRejects) this.outputs.open();
  }

  send(): void {
    if (this.writesRejects) this.outputs.sendSoon();
  }

  check(): void {
    this.outputs.check();
  }
}
