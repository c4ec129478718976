import type { StreamopError } from "../core/errors.js";
import type { Arena } from "../core/rows/arena.js";
import { THRESHOLDS } from "../core/thresholds.js";
import type { KeySharing, ReadOptions } from "../formats/dialect.js";
import type { PartReading, RecordingFormat } from "../formats/recordings/recording.js";
import type { ScanAhead } from "../formats/text/scan-ahead.js";
import { NO_BOUNDARY, type Stops } from "../io/boundaries.js";
import type { Channel } from "../io/channel.js";
import { type ChunkQueue, FileQueue } from "../io/chunk-queue.js";
import { type ChunkSettings, chunksOf } from "../io/chunks.js";
import { inputLocation, type Location } from "../io/location.js";
import { nextTurn, type Notifier } from "../io/notifier.js";
import type { InputPlan } from "../plan/plan.js";
import { orderOfFiles } from "./file-order.js";
import { Probe, type Profile } from "./probe.js";

export interface InputSettings extends ChunkSettings {
  arena: Arena;
  scanAhead: ScanAhead | undefined;
  notifier: Notifier;
  /** Whether the end of input is only a pause. */
  pauses: boolean;
}

/** A stream that was read before the run could start. */
export interface HeldStream {
  label: string;
  /** Each in base64. */
  chunks: Iterable<string>;
  /** A signal ended it, so its last line may be only the start of one. */
  isCut?: true;
}

const HELD_CHUNK_BYTES = 1 << 16;

/** One input: where its bytes come from, and what is known of them. */
export class Input {
  /** Known once the operator is. */
  keySharing: KeySharing = {};
  readonly locations: Location[];
  /** By file, for those that are parts of recordings: how their text is read, and their format. */
  readonly readings: (PartReading | undefined)[] = [];
  recorded: RecordingFormat | undefined;
  /** It may fall silent without having ended. */
  readonly isLive: boolean;
  /** It must be read even while it is not needed, or its writer might never get to feed the one that is. */
  readonly isPiped: boolean;
  profile: Profile | undefined;
  positions: number[] = [];
  readonly stops: Stops = { next: NO_BOUNDARY };
  /** An earlier run left it bytes that it had taken from a pipe. */
  private hasHeld = false;
  private files: FileQueue | undefined;
  private probe: Probe | undefined;
  private probed = 0;

  constructor(
    readonly index: number,
    readonly plan: InputPlan,
    private readonly settings: InputSettings,
    /** From the step before, in place of files. */
    readonly channel?: Channel,
  ) {
    this.locations = channel ? [] : plan.files.map(inputLocation);
    this.isPiped = channel?.isLive ?? this.locations.some(({ kind }) => kind !== "regular");
    this.isLive = this.isPiped || (settings.follows && !channel);
  }

  get queue(): ChunkQueue {
    const { stops, locations, plan, positions, settings } = this;
    const pattern = plan.patterns.find(({ to }) => to === plan.files.length)?.text;
    return (
      this.channel ??
      (this.files ??= new FileQueue(chunksOf(locations, { ...settings, stops, pattern, positions }), settings.notifier))
    );
  }

  /** Whether its bytes can be read only once, so that it must be probed in its queue. */
  get isReadOnce(): boolean {
    return this.isLive || this.hasHeld || this.channel !== undefined;
  }

  async close(): Promise<void> {
    const closing = this.files?.close();
    // A read from a device cannot be called off.
    if (this.locations.every(({ kind }) => kind !== "device")) await closing;
  }

  get isSettled(): boolean {
    return this.profile !== undefined && !this.profile.isProvisional;
  }

  /** With what the profile has settled. */
  get readOptions(): ReadOptions {
    const { read } = this.plan;
    const dateOrder = read.dateOrder ?? this.profile?.dateOrder;
    return { ...read, dateOrder, ...this.keySharing, scanAhead: this.settings.scanAhead };
  }

  /** Why the profile is still open, if the user could settle it. */
  get obstacle(): StreamopError | undefined {
    return this.probe?.obstacle();
  }

  /** To be called before it is read. Returns a file whose place could not be told from its first time, if there is one. */
  async orderFiles(): Promise<string | undefined> {
    const { locations, plan, readings } = this;
    let doubtful;
    for (const { from, to } of plan.patterns) {
      const matched = locations.slice(from, to);
      const { places, untold } = await orderOfFiles(matched, plan, (place) => this.profileOfFile(from + place));
      const ordered = places.map((place) => readings[from + place]);
      places.forEach((place, at) => {
        locations[from + at] = { ...matched[place], isPinned: true };
        readings[from + at] = ordered[at];
      });
      doubtful ??= untold;
    }
    // The file that is still being written may not be the newest. Those that are empty are taken up once they are not.
    while (this.settings.follows && locations.length > 1 && locations.at(-1)?.isPinned && locations.at(-1)?.size === 0)
      locations.pop();
    return doubtful;
  }

  private async profileOfFile(index: number): Promise<Profile> {
    const { arena, background, stop } = this.settings;
    // Short files are read at once, so thousands in a row would give signals no turn.
    await nextTurn();
    const probe = new Probe(arena, this.index, this.plan.read, {
      pauses: true,
      checksOrder: false,
      readings: [this.readings[index]],
    });
    try {
      for await (const chunk of chunksOf([this.locations[index]], {
        stop,
        follows: false,
        chunkBytes: THRESHOLDS.probeChunkBytes,
        background,
      })) {
        probe.feed(chunk.kind === "end" ? { ...chunk, isLast: false } : chunk);
        if (probe.isDone || stop.aborted) break;
      }
      return probe.profile;
    } finally {
      probe.dispose();
    }
  }

  /** Regular files are probed by a reading of their own, which holds nothing in memory however far it must go. */
  async probeFiles(pauses = this.settings.pauses): Promise<void> {
    const { stop } = this.settings;
    const probe = (this.probe = new Probe(
      this.settings.arena,
      this.index,
      { ...this.readOptions, namedKeys: undefined, keyUnion: undefined, scanAhead: undefined },
      {
        pauses,
        checksOrder: true,
        readings: this.readings,
        zone: this.plan.zone,
      },
    ));
    try {
      for await (const chunk of chunksOf(this.locations, {
        stop,
        follows: false,
        chunkBytes: THRESHOLDS.probeChunkBytes,
        background: this.settings.background,
      })) {
        probe.feed(chunk);
        // Reading a file need not give signals a turn.
        if (!probe.isDone && chunk.kind === "bytes") await nextTurn();
        if (probe.isDone || stop.aborted) break;
      }
    } catch (error) {
      // What lies beyond a first row is for the run itself to report, after the rows before it.
      if (probe.profile.firstTime === undefined || probe.obstacle()) throw error;
      probe.guess();
    }
    const { dateOrder } = probe.profile;
    if (!probe.isDone && (probe.profile.firstTime === undefined || probe.obstacle())) return;
    this.profile = probe.isDone ? probe.profile : probe.guess();
    if (!dateOrder) return;
    // Only now can the times be read, to see whether they fall.
    await this.probeFiles(pauses);
    this.profile.dateOrder = dateOrder;
  }

  /** A followed file is settled in its queue, unless what it holds so far shows that it is newest-first. */
  async probeOrder(): Promise<void> {
    // Whatever else is wrong with it will be met again there.
    await this.probeFiles(true).catch(() => undefined);
    if (!this.profile?.newestFirst) this.profile = undefined;
    this.probe = undefined;
  }

  /** Any other input is probed in its queue, where the chunks stay for the run. Returns whether it is settled. */
  probeQueue(): boolean {
    const { error, items } = this.queue;
    const probe = (this.probe ??= new Probe(this.settings.arena, this.index, this.plan.read, {
      pauses: this.settings.pauses,
      checksOrder: false,
      readings: this.readings,
    }));
    while (!probe.isDone && this.probed < items.length) probe.feed(items[this.probed++]);
    if (probe.isDone) this.profile = probe.profile;
    else if (error) throw error;
    return probe.isDone;
  }

  /** After a signal no more rows will show how to read a followed file, so it is settled on those that have come. */
  settleOnWhatCame(): void {
    this.probe?.feed({ kind: "end", isLast: false, isCut: true });
    if (this.probe?.isDone) this.profile = this.probe.profile;
  }

  /** Lets the run start without this input's first row. */
  settleProvisionally(): void {
    this.profile = this.probe?.guess() ?? { isProvisional: true };
    this.probe = undefined;
    this.probed = 0;
  }

  /** What has been taken from pipes and not yet used. The bytes are not copied. */
  held(): HeldStream[] {
    const streams: { label: string; chunks: Buffer[]; isCut?: true }[] = [];
    let current: (typeof streams)[number] = { label: "", chunks: [] };
    if (this.channel) streams.push(current);
    for (const chunk of (this.channel ?? this.files)?.items ?? []) {
      if (chunk.kind === "bytes") current.chunks.push(chunk.bytes);
      if (chunk.kind === "end" && chunk.isCut) current.isCut = true;
      if (chunk.kind !== "start" || this.channel) continue;
      current = { label: chunk.label, chunks: [] };
      if (!chunk.isRegular) streams.push(current);
    }
    return streams
      .filter(({ chunks }) => chunks.length > 0)
      .map(({ chunks, ...stream }) => ({ ...stream, chunks: inBase64(chunks) }));
  }

  restoreHeld(streams: readonly HeldStream[]): void {
    for (const { label, chunks, isCut = false } of streams) {
      if (!this.channel) this.queue.add({ kind: "start", label, isRegular: false });
      for (const chunk of chunks) this.queue.add({ kind: "bytes", bytes: Buffer.from(chunk, "base64") });
      if (!this.channel) this.queue.add({ kind: "end", isLast: false, isCut, isHeld: true });
    }
    this.hasHeld = streams.length > 0;
  }
}

function inBase64(chunks: readonly Buffer[]): Iterable<string> {
  return {
    *[Symbol.iterator]() {
      for (const chunk of chunks) {
        for (let at = 0; at < chunk.length; at += HELD_CHUNK_BYTES)
          yield chunk.toString("base64", at, at + HELD_CHUNK_BYTES);
      }
    },
  };
}
