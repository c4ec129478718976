import { UsageError } from "../core/errors.js";
import type { Background } from "./background.js";
import { Appendage } from "./appendage.js";
import type { Deflater } from "./deflate.js";
import { Folders } from "./folders.js";
import { Backlog } from "./backlog.js";
import { attempt, codeOf } from "./failure.js";
import { wouldMatch } from "./glob.js";
import { isReplaceable, type Location, outputLocation } from "./location.js";
import { Output } from "./output.js";
import { DescriptorTarget, DeviceTarget, PipeTarget, StandardTarget, type StandardWriter } from "./stream-targets.js";
import { FileTarget, type Target } from "./targets.js";

/** Keeps track of output files across runs. */
export interface Continuity {
  /** The length that a file goes on from. Throws if it is not as it was left. `content` says what it holds. */
  lengthOf(location: Location, content: string, appends: boolean): number;
  /** To be called before a new file gets its first bytes. */
  record(): void;
}

export interface OutputSettings {
  /** What no output may overwrite, each with the words for what it is. */
  taken: [Location, string][];
  /** Those of inputs, if they will be matched again. */
  patterns?: readonly string[];
  /** Whether files are written as the run goes, or appear when it ends. */
  inPlace: boolean;
  /** Whether files keep what they hold. */
  appends: boolean;
  background: Background;
  makeDeflater: () => Deflater;
  continuity: Continuity | undefined;
  onProgress: () => void;
  writeStandard: StandardWriter;
}

export interface OutputTraits {
  /** It is one of a series, so it is never kept open. */
  isPassing?: boolean;
  /** If not, it appears only when it is whole. */
  isUsefulInPart?: boolean;
}

/** So many outputs get a descriptor of their own and large buffers. */
const FAVOURED = 8;
const LARGE_BUFFERS = { leastBytes: 1 << 20, mostBytes: 1 << 20 };
const SMALL_BUFFERS = { leastBytes: 1 << 7, mostBytes: 1 << 15 };

/** All that a run writes. Nothing is touched before `open`, so that usage errors come first. */
export class Outputs {
  readonly all: Output[] = [];
  isOpen = false;
  private readonly taken: Map<string, string>;
  /** Those that are written in the background. With these lists, no batch costs a look at every output. */
  private readonly asynchronous: Output[] = [];
  private readonly failed: Output[] = [];
  /** Files that the state has yet to record. That rewrites all of it, so it is done for many at once. */
  private readonly unrecorded: Output[] = [];
  private readonly backlog = new Backlog(() => {
    if (this.unrecorded.length > 0) this.record();
  });
  private readonly realFolders = new Map<string, string>();
  private openCount = 0;
  private readonly folders = new Folders();
  private deflater: Deflater | undefined;

  constructor(private readonly settings: OutputSettings) {
    this.taken = new Map(settings.taken.map(([{ identity }, what]) => [identity, what]));
  }

  get opened(): Output[] {
    return this.all.slice(0, this.openCount);
  }

  get isCongested(): boolean {
    return this.asynchronous.some((output) => output.isCongested);
  }

  get hasLostReader(): boolean {
    return this.failed.some(hasLostReader);
  }

  needFolder(path: string): void {
    this.folders.need(path);
  }

  /** With `content`, a file is one that later runs may continue. Without it, it is replaced whole. */
  add(path: string, content?: string, { isPassing = false, isUsefulInPart = true }: OutputTraits = {}): Output {
    const { appends, continuity, inPlace, onProgress } = this.settings;
    const location = outputLocation(path, this.realFolders);
    this.claim(location, content === undefined);
    const isFile = isReplaceable(location);
    if (isFile) refuseIfMatched(path, this.settings.patterns ?? []);
    const isContinued = isFile && (inPlace || appends) && content !== undefined && isUsefulInPart;
    const length = isContinued
      ? (continuity?.lengthOf(location, content, appends) ?? (appends ? location.size : 0))
      : 0;
    const isFavoured = this.all.length < FAVOURED && !isPassing;
    const target = attempt(`write ${location.label}`, () =>
      isFile
        ? new FileTarget(location, {
            continuesAt: isContinued ? length : undefined,
            background: isFavoured ? this.settings.background : undefined,
            isLocked: continuity !== undefined,
            isTentative: !inPlace,
          })
        : this.streamTarget(location),
    );
    const isAsynchronous = isFavoured || !isFile;
    const pack = /\.gz$/i.test(path) ? (this.deflater ??= this.settings.makeDeflater()).pack : undefined;
    const sizes = isFavoured ? LARGE_BUFFERS : SMALL_BUFFERS;
    const buffering = { backlog: this.backlog, onProgress, onFailure: this.onFailure, pack, ...sizes };
    const output = new Output(location, target, buffering, length);
    if (appends && length > 0) output.appendage = new Appendage(location, length);
    if (isAsynchronous) this.asynchronous.push(output);
    output.isHeld = this.isOpen && !isFavoured && isContinued && continuity !== undefined;
    if (output.isHeld) this.unrecorded.push(output);
    this.all.push(output);
    return output;
  }

  /** Opens those that have been added since the last call. */
  open(): void {
    const added = this.all.slice(this.openCount);
    if (added.length === 0 || added.some(({ isHeld }) => !isHeld)) this.record();
    this.folders.make();
    this.openCount = this.all.length;
    for (const output of added) output.open();
    for (const output of added) output.clear();
    this.isOpen = true;
  }

  /** Keeps a FIFO that nobody opens from holding up a run that has failed or was interrupted. */
  hurry(): void {
    for (const output of this.all) output.hurry();
  }

  /** Input has paused. */
  sendSoon(): void {
    this.backlog.sendSoon();
  }

  async flush(): Promise<void> {
    this.backlog.send();
    await Promise.all(this.asynchronous.map((output) => output.flush()));
    this.check();
  }

  /** Throws the first failure to write, other than that the reader of standard output has left. */
  check(): void {
    for (const output of this.failed) if (output.error && !hasLostReader(output)) throw output.error;
  }

  async commit(): Promise<void> {
    // A reader of several FIFOs may want the end of one before it opens the next.
    const endPipe = (output: Output) =>
      output.flush().then(() => (output.location.kind === "pipe" ? output.commit() : undefined));
    // A later run takes any bytes in a file for its header.
    if (!this.settings.continuity) for (const output of this.all) output.padIfEmpty();
    this.backlog.send();
    await Promise.all(this.asynchronous.map(endPipe));
    this.check();
    for (const output of this.all) await output.commit();
    this.folders.keep();
  }

  /** Removes the files that were to appear at the end, and any folder that was made only for them. */
  abandon(): void {
    for (const output of this.opened) output.abandon();
    this.folders.removeEmpty();
  }

  private readonly onFailure = (output: Output): void => {
    this.failed.push(output);
  };

  private record(): void {
    this.settings.continuity?.record();
    for (const output of this.unrecorded.splice(0)) output.isHeld = false;
  }

  private claim(location: Location, isWrittenLast: boolean): void {
    // A terminal, a socket or /dev/null can be read and written, and written twice, without harm.
    const isShared = location.kind === "device" || (location.kind === "pipe" && location.descriptor !== undefined);
    const identity = isShared && location.descriptor === 1 ? "standard output" : location.identity;
    if (isShared && (location.descriptor !== 1 || isWrittenLast)) return;
    const rival = this.taken.get(identity);
    if (rival) throw new UsageError(`${location.label} is also ${rival}`, "Give each output a place of its own.");
    this.taken.set(identity, "another output");
  }

  private streamTarget(location: Location): Target {
    const { descriptor, kind } = location;
    if (kind === "pipe" && (descriptor === 1 || descriptor === 2))
      return new StandardTarget(descriptor, this.settings.writeStandard);
    if (kind === "pipe") return new PipeTarget(location);
    if (kind === "device") return new DeviceTarget(location);
    return new DescriptorTarget(descriptor as number, this.settings.background);
  }
}

/** A file that a run writes must not become its own input, or the next run's. */
export function refuseIfMatched(path: string, patterns: readonly string[]): void {
  const pattern = patterns.find((one) => wouldMatch(one, path));
  if (pattern !== undefined)
    throw new UsageError(
      `${path} would be read as input, since the pattern ${pattern} matches it`,
      "Put it in another folder, or narrow the pattern.",
    );
}

export function hasLostReader({ error, location }: Output): boolean {
  return location.descriptor === 1 && ["EPIPE", "ECONNRESET"].includes(codeOf(error) ?? "");
}
