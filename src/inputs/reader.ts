import type { RowStore } from "../core/rows/store.js";
import type { Dialect } from "../formats/dialect.js";
import type { PartReading } from "../formats/recordings/recording.js";
import type { Source } from "../formats/source.js";
import { TextSource } from "../formats/text/source.js";
import { noteStamp, stampedUntil } from "../formats/time/stamps.js";
import { giveBack } from "../io/buffers.js";
import type { Chunk } from "../io/chunks.js";
import { type Bookmark, Fingerprint, type Resumption } from "./fingerprint.js";
import type { Ingester, SavedIngester } from "./ingester.js";
import type { Input } from "./input.js";

export interface ReaderSettings {
  /** Whether the end of input is only a pause. */
  pauses: boolean;
  /** Whether it is noted how far each regular file has been read. */
  keepsBookmarks: boolean;
}

export interface SavedReader {
  bookmarks: Bookmark[];
  /** Of the last file, for a next one that has no header. */
  dialect?: Dialect;
  hadGoodRow: boolean;
  /** With --stamp, in microseconds. */
  stampedUntil?: number;
}

/** A reader that stands between two records of a file. */
export interface ReaderAtBoundary extends SavedIngester {
  source: unknown;
}

interface OpenFile {
  label: string;
  source: Source;
  fingerprint: Pick<Fingerprint, "add" | "save"> | undefined;
  isRegular: boolean;
  isEnding: boolean;
  /** The interruption that ends it, once its whole rows are taken. */
  cut?: { isHeld?: boolean };
}

const MOST_PAST_BOOKMARKS = 1000;

/** Takes one input from chunks to rows, a step at a time. */
export class Reader {
  status: "open" | "boundary" | "paused" | "ended" = "open";
  bytesRead = 0;
  /** What was found out about the last file to end. */
  lastFile: Pick<Source, "encoding" | "decimal"> | undefined;
  private file: OpenFile | undefined;
  private dialect: Dialect | undefined;
  private pastBookmarks: Bookmark[] = [];
  private resumptions: (Resumption | undefined)[] = [];
  /** Files that an earlier run left in mid-line and that are no longer among the inputs. */
  private orphans: Bookmark[] = [];

  constructor(
    readonly input: Input,
    readonly ingester: Ingester,
    private readonly store: RowStore,
    private readonly settings: ReaderSettings,
  ) {}

  /** It is part of the way through bytes that cannot be read again. */
  get isMidStream(): boolean {
    return this.file?.isRegular === false;
  }

  /** Whether every whole line that it has taken from its queue has been passed on. */
  get isUpToDate(): boolean {
    return this.file?.source.hasUnread !== true && !this.ingester.sorter;
  }

  /** All that is left is to pass on what was sorted. */
  get isMerging(): boolean {
    const { queue } = this.input;
    return this.ingester.sorter !== undefined && !this.file && queue.isExhausted && queue.items.length === 0;
  }

  /** Passes on about `budget` bytes of rows, or deals with one chunk. Returns false if it needs a chunk. */
  step(budget: number): boolean {
    const { file, input, ingester } = this;
    const batch = file?.source.read(budget);
    for (const notice of file?.source.notices?.splice(0) ?? []) ingester.accounts.notify(file?.label ?? "", notice);
    const next = input.queue.items.at(0);
    // The next chunk is scanned, and the one after it read, while these rows are worked on.
    if (batch && file?.source.canScanAhead && next?.kind === "bytes" && !next.fault)
      this.use(input.queue.take() as Chunk, budget);
    if (file && batch) ingester.take(batch, file.source);
    else if (file?.isEnding) this.closeFile(file);
    else if (file?.cut) this.closeCutFile(file, file.cut);
    else if (this.orphans.length > 0) this.endOrphan(this.orphans.shift() as Bookmark);
    else {
      const chunk = input.queue.take();
      if (chunk) this.use(chunk, budget);
      else if (input.queue.error) {
        if (!file?.source.stopWaiting?.()) throw input.queue.error;
      } else if (!input.queue.isExhausted) return false;
      else if (!ingester.takeSorted(budget)) this.status = this.settings.pauses ? "paused" : "ended";
    }
    return true;
  }

  /** Passes on the rows that were waiting for later ones. Returns whether there may be more. */
  stopWaiting(budget: number): boolean {
    const { source } = this.file ?? {};
    source?.stopWaiting?.();
    return (source !== undefined || this.input.queue.items.length > 0) && this.status === "open" && this.step(budget);
  }

  save(): SavedReader {
    const { file, ingester } = this;
    const upcoming = this.resumptions.flatMap((resumption) => resumption?.bookmark ?? []);
    return {
      bookmarks: [...this.pastBookmarks, ...this.orphans, ...(file ? this.bookmarksOf(file, true) : []), ...upcoming],
      dialect: file?.source.dialect ?? this.dialect,
      hadGoodRow: ingester.validator.hadGoodRow,
      stampedUntil: this.input.plan.read.stamps ? stampedUntil() : undefined,
    };
  }

  /** Returns the names of the files that have been replaced, and so may have an end that was never read. */
  load(saved: SavedReader, resumptions: (Resumption | undefined)[]): string[] {
    const { bookmarks, dialect, hadGoodRow } = saved;
    noteStamp(saved.stampedUntil ?? 0);
    const absent = bookmarks.filter((bookmark) => !resumptions.some((resumption) => resumption?.bookmark === bookmark));
    this.dialect = dialect;
    this.ingester.validator.hadGoodRow = hadGoodRow;
    this.resumptions = resumptions;
    this.pastBookmarks = absent.filter(({ isOpen }) => !isOpen).slice(-MOST_PAST_BOOKMARKS);
    this.orphans = absent.filter(({ isOpen }) => isOpen);
    const named = this.input.locations.filter(({ descriptor }) => descriptor === undefined).map(({ label }) => label);
    return this.orphans.map(({ file }) => file).filter((file) => named.includes(file));
  }

  /** Nothing if it is within a record, or between files. */
  saveAtBoundary(): ReaderAtBoundary | undefined {
    const source = this.file?.source;
    return source?.isBetweenRecords ? { ...this.ingester.save(), source: source.save() } : undefined;
  }

  /** With a `line`, it counts on from that one. */
  loadAtBoundary(saved: ReaderAtBoundary, label: string, line?: number): void {
    const { source } = this.file ?? this.openFile(label, true, undefined);
    source.load(saved.source);
    if (line !== undefined) source.line = line;
    this.ingester.load(saved);
  }

  /** That of the next record. */
  get line(): number {
    return this.file?.source.line ?? 0;
  }

  dispose(): void {
    this.file?.source.dispose();
    this.file = undefined;
    this.ingester.sorter?.dispose();
  }

  private use(chunk: Chunk, budget: number): void {
    if (chunk.kind === "start") {
      const resumption = chunk.index === undefined ? undefined : this.resumptions[chunk.index];
      if (chunk.index !== undefined) this.resumptions[chunk.index] = undefined;
      const file = this.openFile(
        chunk.label,
        chunk.isRegular,
        resumption?.bookmark,
        this.input.readings[chunk.index ?? -1],
      );
      if (chunk.isRegular && this.settings.keepsBookmarks)
        file.fingerprint = resumption?.fingerprint ?? new Fingerprint();
      return;
    }
    const file = this.file as OpenFile;
    if (chunk.kind === "boundary") this.status = "boundary";
    else if (chunk.kind === "bytes") {
      this.bytesRead += chunk.bytes.length;
      file.fingerprint?.add(chunk.bytes);
      file.source.push?.(chunk.bytes);
      giveBack(chunk.bytes);
      if (file.source.scanAhead?.(budget) && this.input.queue.items.length === 0) this.input.queue.pull();
      if (chunk.fault)
        this.ingester.accounts.bad({ ...chunk.fault, file: file.label, line: chunk.fault.row, text: "" });
    } else if (chunk.isCut) {
      file.source.stopWaiting?.();
      file.cut = chunk;
    } else if (chunk.isLast && file.isRegular && this.settings.pauses) this.status = "paused";
    else endFile(file);
  }

  private openFile(label: string, isRegular: boolean, bookmark: Bookmark | undefined, reading?: PartReading): OpenFile {
    const { input, store } = this;
    this.ingester.accounts.warnings.beginFile(label);
    const source: Source = new TextSource({
      store,
      options: { ...input.readOptions, ...reading },
      origin: { input: input.index, file: label },
      earlier: this.dialect,
    });
    if (bookmark) {
      source.load(bookmark.source);
      this.ingester.validator.suspects = bookmark.suspects;
    }
    return (this.file = { label, source, fingerprint: undefined, isRegular, isEnding: false });
  }

  private endOrphan(bookmark: Bookmark): void {
    const file = this.openFile(bookmark.file, true, bookmark);
    file.fingerprint = {
      add: () => undefined,
      save: () => ({ position: bookmark.position, head: bookmark.head, tail: bookmark.tail }),
    };
    endFile(file);
  }

  private closeCutFile(file: OpenFile, { isHeld }: { isHeld?: boolean }): void {
    const rest = file.source.unfinished?.();
    if (rest) this.ingester.accounts.ending({ ...rest, cause: "the line was cut off by the interruption" }, "torn");
    this.closeFile(file);
    if (!isHeld) this.status = "paused";
  }

  private closeFile(file: OpenFile): void {
    const { dialect, decimal, encoding } = file.source;
    this.ingester.validator.endFile();
    this.pastBookmarks.push(...this.bookmarksOf(file, false));
    if (dialect?.time.length) this.dialect = dialect;
    this.lastFile = { decimal, encoding };
    file.source.dispose();
    this.file = undefined;
  }

  private bookmarksOf({ source, label, fingerprint }: OpenFile, isOpen: boolean): Bookmark[] {
    const saved = fingerprint?.save();
    return saved?.position
      ? [{ file: label, ...saved, isOpen, source: source.save(), suspects: [...this.ingester.validator.suspects] }]
      : [];
  }
}

function endFile(file: OpenFile): void {
  file.source.end?.();
  file.isEnding = true;
}
