import { mkdirSync, rmdirSync } from "node:fs";
import { dirname, resolve } from "node:path";
import { UsageError } from "../errors.js";
import type { Background } from "./background.js";
import { attempt, codeOf } from "./failure.js";
import { outputPlace, type Place } from "./place.js";
import { Sink } from "./sink.js";
import { DescriptorTarget, DeviceTarget, PipeTarget } from "./stream-targets.js";
import { FileTarget, type Target } from "./targets.js";

/** Keeps track of output files across runs. */
export interface Continuity {
  /** The length that a file goes on from. Throws if it is not as it was left. `content` says what it holds. */
  lengthOf(place: Place, content: string): number;
  /** To be called before files are created. */
  record(): void;
}

export interface OutputSettings {
  /** What no output may overwrite, each with the words for what it is. */
  taken: [Place, string][];
  /** Whether files are written as the run goes, or appear when it ends. */
  inPlace: boolean;
  background: Background;
  continuity: Continuity | undefined;
  onProgress: () => void;
}

/** So many outputs get a descriptor of their own and large buffers. */
const FAVOURED = 8;

/** All that a run writes. Nothing is touched before `open`, so that usage errors come first. */
export class Outputs {
  readonly sinks: Sink[] = [];
  isOpen = false;
  private readonly taken: Map<string, string>;
  private folder: string | undefined;
  private firstFolderMade: string | undefined;

  constructor(private readonly settings: OutputSettings) {
    this.taken = new Map(settings.taken.map(([{ identity }, what]) => [identity, what]));
  }

  get isCongested(): boolean {
    return this.sinks.some((sink) => sink.isCongested);
  }

  needFolder(path: string): void {
    this.folder = path;
  }

  /** With `content`, a file is one that later runs may continue. Without it, it is replaced whole. */
  add(path: string, content?: string): Sink {
    const { continuity, inPlace, onProgress } = this.settings;
    const place = outputPlace(path);
    this.claim(place, content === undefined);
    const isFile = place.descriptor === undefined && (place.kind === "regular" || place.kind === "absent");
    const isContinued = isFile && inPlace && content !== undefined;
    const length = isContinued ? (continuity?.lengthOf(place, content) ?? 0) : 0;
    const isFavoured = this.sinks.length < FAVOURED;
    const target = attempt(`write ${place.label}`, () =>
      isFile
        ? new FileTarget(place, {
            continuesAt: isContinued ? length : undefined,
            background: isFavoured ? this.settings.background : undefined,
            isLocked: continuity !== undefined,
          })
        : this.streamTarget(place),
    );
    const sink = new Sink(place, target, { bufferBytes: isFavoured ? 1 << 20 : 1 << 15, onProgress }, length);
    this.sinks.push(sink);
    if (this.isOpen) {
      continuity?.record();
      sink.open();
      sink.clear();
    }
    return sink;
  }

  open(): void {
    const { folder } = this;
    this.settings.continuity?.record();
    if (folder !== undefined)
      this.firstFolderMade = attempt(`make the folder ${folder}`, () => mkdirSync(folder, { recursive: true }));
    for (const sink of this.sinks) sink.open();
    for (const sink of this.sinks) sink.clear();
    this.isOpen = true;
  }

  /** Keeps a FIFO that nobody opens from holding up a run that has failed or was interrupted. */
  hurry(): void {
    for (const sink of this.sinks) sink.hurry();
  }

  send(): void {
    for (const sink of this.sinks) sink.send();
  }

  async flush(): Promise<void> {
    await Promise.all(this.sinks.map((sink) => sink.flush()));
    this.check();
  }

  /** Throws the first failure to write, other than that the reader of standard output has left. */
  check(): void {
    for (const sink of this.sinks) if (sink.error && !hasLostReader(sink)) throw sink.error;
  }

  async commit(): Promise<void> {
    // A reader of several FIFOs may want the end of one before it opens the next.
    const endPipe = (sink: Sink) => sink.flush().then(() => (sink.place.kind === "pipe" ? sink.commit() : undefined));
    await Promise.all(this.sinks.map(endPipe));
    this.check();
    for (const sink of this.sinks) await sink.commit();
    this.firstFolderMade = undefined;
  }

  /** Removes the files that were to appear at the end, and any folder that was made only for them. */
  abandon(): void {
    for (const sink of this.sinks) sink.abandon();
    if (this.firstFolderMade === undefined) return;
    try {
      for (
        let path = resolve(this.folder as string);
        path.startsWith(resolve(this.firstFolderMade));
        path = dirname(path)
      )
        rmdirSync(path);
    } catch {
      // It has files in it.
    }
  }

  private claim(place: Place, isWrittenLast: boolean): void {
    // A terminal, a socket or /dev/null can be read and written, and written twice, without harm.
    const isShared = place.kind === "device" || (place.kind === "pipe" && place.descriptor !== undefined);
    const identity = isShared && place.descriptor === 1 ? "standard output" : place.identity;
    if (isShared && (place.descriptor !== 1 || isWrittenLast)) return;
    const rival = this.taken.get(identity);
    if (rival) throw new UsageError(`${place.label} is also ${rival}`, "Give each output a place of its own.");
    this.taken.set(identity, "another output");
  }

  private streamTarget(place: Place): Target {
    if (place.kind === "pipe") return new PipeTarget(place);
    if (place.kind === "device") return new DeviceTarget(place);
    return new DescriptorTarget(place.descriptor as number, this.settings.background);
  }
}

export function hasLostReader({ error, place }: Sink): boolean {
  return place.descriptor === 1 && ["EPIPE", "ECONNRESET"].includes(codeOf(error) ?? "");
}
