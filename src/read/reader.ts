import { Decoder } from "../decode/decoder.js";
import type { Dialect } from "../decode/dialect.js";
import { giveBack } from "../io/buffers.js";
import type { Piece } from "../io/pieces.js";
import type { RowStore } from "../rows/store.js";
import type { Input } from "./input.js";
import type { Intake } from "./intake.js";
import { type Mark, type Resumption, Trail } from "./trail.js";

export interface ReaderSettings {
  /** Whether the end of input is only a pause. */
  pauses: boolean;
  /** Whether it is noted how far each regular file has been read. */
  keepsMarks: boolean;
}

export interface SavedReader {
  marks: Mark[];
  /** Of the last file, for a next one that has no header. */
  dialect?: Dialect;
  hadGoodRow: boolean;
}

interface OpenFile {
  label: string;
  decoder: Decoder;
  trail: Pick<Trail, "add" | "save"> | undefined;
  isRegular: boolean;
  isEnding: boolean;
  /** The interruption that ends it, once its whole rows are taken. */
  cut?: { isHeld?: boolean };
}

const MOST_PAST_MARKS = 1000;

/** Takes one input from pieces to rows, a step at a time. */
export class Reader {
  status: "open" | "paused" | "ended" = "open";
  bytesRead = 0;
  /** What was found out about the last file to end. */
  lastFile: Pick<Decoder, "encoding" | "decimal"> | undefined;
  private file: OpenFile | undefined;
  private dialect: Dialect | undefined;
  private pastMarks: Mark[] = [];
  private resumptions: (Resumption | undefined)[] = [];
  /** Files that an earlier run left in mid-line and that are no longer among the inputs. */
  private orphans: Mark[] = [];

  constructor(
    readonly input: Input,
    readonly intake: Intake,
    private readonly store: RowStore,
    private readonly settings: ReaderSettings,
  ) {}

  /** It is part of the way through bytes that cannot be read again. */
  get isMidStream(): boolean {
    return this.file?.isRegular === false;
  }

  /** All that is left is to pass on what was sorted. */
  get isMerging(): boolean {
    const { supply } = this.input;
    return this.intake.sorter !== undefined && !this.file && supply.isExhausted && supply.queue.length === 0;
  }

  /** Passes on about `budget` bytes of rows, or deals with one piece. Returns false if it needs a piece. */
  step(budget: number): boolean {
    const { file, input, intake } = this;
    const batch = file?.decoder.decode(budget);
    for (const notice of file?.decoder.notices.splice(0) ?? []) intake.accounts.notify(file?.label ?? "", notice);
    if (file && batch) intake.take(batch, file.decoder);
    else if (file?.isEnding) this.closeFile(file);
    else if (file?.cut) this.closeCutFile(file, file.cut);
    else if (this.orphans.length > 0) this.endOrphan(this.orphans.shift() as Mark);
    else {
      const piece = input.supply.take();
      if (piece) this.use(piece);
      else if (input.supply.error) {
        if (!file?.decoder.stopWaiting()) throw input.supply.error;
      } else if (!input.supply.isExhausted) return false;
      else if (!intake.takeSorted(budget)) this.status = this.settings.pauses ? "paused" : "ended";
    }
    return true;
  }

  /** Passes on the rows that were waiting for later ones. Returns whether there may be more. */
  stopWaiting(budget: number): boolean {
    const { decoder } = this.file ?? {};
    decoder?.stopWaiting();
    return (decoder !== undefined || this.input.supply.queue.length > 0) && this.status === "open" && this.step(budget);
  }

  save(): SavedReader {
    const { file, intake } = this;
    const upcoming = this.resumptions.flatMap((resumption) => resumption?.mark ?? []);
    return {
      marks: [...this.pastMarks, ...this.orphans, ...(file ? this.marksOf(file, true) : []), ...upcoming],
      dialect: file?.decoder.dialect ?? this.dialect,
      hadGoodRow: intake.screen.hadGoodRow,
    };
  }

  /** Returns the names of the files that have been replaced, and so may have an end that was never read. */
  load({ dialect, hadGoodRow, marks }: SavedReader, resumptions: (Resumption | undefined)[]): string[] {
    const absent = marks.filter((mark) => !resumptions.some((resumption) => resumption?.mark === mark));
    this.dialect = dialect;
    this.intake.screen.hadGoodRow = hadGoodRow;
    this.resumptions = resumptions;
    this.pastMarks = absent.filter(({ isOpen }) => !isOpen).slice(-MOST_PAST_MARKS);
    this.orphans = absent.filter(({ isOpen }) => isOpen);
    const named = this.input.places.filter(({ descriptor }) => descriptor === undefined).map(({ label }) => label);
    return this.orphans.map(({ file }) => file).filter((file) => named.includes(file));
  }

  private use(piece: Piece): void {
    if (piece.kind === "start") {
      const resumption = piece.index === undefined ? undefined : this.resumptions[piece.index];
      if (piece.index !== undefined) this.resumptions[piece.index] = undefined;
      const file = this.openFile(piece.label, piece.isRegular, resumption?.mark);
      if (piece.isRegular && this.settings.keepsMarks) file.trail = resumption?.trail ?? new Trail();
      return;
    }
    const file = this.file as OpenFile;
    if (piece.kind === "bytes") {
      this.bytesRead += piece.bytes.length;
      file.trail?.add(piece.bytes);
      file.decoder.push(piece.bytes);
      giveBack(piece.bytes);
    } else if (piece.isCut) {
      file.decoder.stopWaiting();
      file.cut = piece;
    } else if (piece.isLast && file.isRegular && this.settings.pauses) this.status = "paused";
    else endFile(file);
  }

  private openFile(label: string, isRegular: boolean, mark: Mark | undefined): OpenFile {
    const { input, store } = this;
    const decoder = new Decoder(store, input.readOptions, { input: input.index, file: label }, this.dialect);
    if (mark) {
      decoder.load(mark.decoder);
      this.intake.screen.suspects = mark.suspects;
    }
    return (this.file = { label, decoder, trail: undefined, isRegular, isEnding: false });
  }

  private endOrphan(mark: Mark): void {
    const file = this.openFile(mark.file, true, mark);
    file.trail = { add: () => undefined, save: () => ({ position: mark.position, head: mark.head, tail: mark.tail }) };
    endFile(file);
  }

  private closeCutFile(file: OpenFile, { isHeld }: { isHeld?: boolean }): void {
    const rest = file.decoder.unfinished();
    if (rest) this.intake.accounts.ending({ ...rest, cause: "the line was cut off by the interruption" }, "torn");
    this.closeFile(file);
    if (!isHeld) this.status = "paused";
  }

  private closeFile(file: OpenFile): void {
    const { dialect, decimal, encoding } = file.decoder;
    this.intake.screen.endFile();
    this.pastMarks.push(...this.marksOf(file, false));
    if (dialect?.time.length) this.dialect = dialect;
    this.lastFile = { decimal, encoding };
    file.decoder.dispose();
    this.file = undefined;
  }

  private marksOf({ decoder, label, trail }: OpenFile, isOpen: boolean): Mark[] {
    const place = trail?.save();
    return place?.position
      ? [{ file: label, ...place, isOpen, decoder: decoder.save(), suspects: [...this.intake.screen.suspects] }]
      : [];
  }
}

function endFile(file: OpenFile): void {
  file.decoder.end();
  file.isEnding = true;
}
