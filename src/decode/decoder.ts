import { LimitError } from "../errors.js";
import * as layout from "../rows/layout.js";
import type { Origin } from "../rows/shapes.js";
import type { RowStore } from "../rows/store.js";
import { formatBytes } from "../words.js";
import type { DateOrder, Dialect, ReadOptions } from "./dialect.js";
import { scannerFor, sniff } from "./formats.js";
import type { Batch, Notice, ScanContext, Scanner } from "./scanner.js";
import { isOnlyComments, isPastLimit } from "./preamble.js";
import type { SavedDecimals } from "./table/decimals.js";
import { TableScanner } from "./table/scanner.js";
import { ORDER_CODES, patternAddress } from "./time-text.js";
import { type SavedTranscoder, Transcoder } from "./transcoder.js";
import { Window } from "./window.js";
import { THRESHOLDS } from "../thresholds.js";

export interface SavedDecoder {
  dialect?: Dialect;
  transcoder: SavedTranscoder;
  /** Text that has been taken from the file but is not yet a record, in base64. */
  unread: string;
  line: number;
  afterReturn: boolean;
  /** The decimal mark, or "" while that is open. */
  decimal: string;
  decimals?: SavedDecimals;
  arrayPlace: number;
}

/** Turns the bytes of one file into rows. It does no I/O, and its chunks may end anywhere. */
export class Decoder {
  dialect: Dialect | undefined;
  scanner: Scanner | undefined;
  /** For the caller to take and pass on. */
  readonly notices: Notice[] = [];
  private readonly window = new Window();
  private readonly transcoder: Transcoder;
  private readonly context: ScanContext;
  private stuckAtLength = 0;

  /** `earlier` is the dialect of the file that this one follows. */
  constructor(
    store: RowStore,
    private readonly options: ReadOptions,
    origin: ScanContext["origin"],
    private readonly earlier?: Dialect,
  ) {
    const { window } = this;
    this.context = { store, window, options, origin, notify: (notice) => this.notices.push(notice) };
    this.transcoder = new Transcoder(options.encoding, this.context.notify);
    window.set(layout.SCAN_KEEP_TEXT, options.keepsText);
    window.set(layout.SCAN_MOST_BYTES, options.mostRecordBytes);
    window.set(layout.SCAN_TIME_FORMAT, patternAddress(options.timePattern));
    if (options.dateOrder) this.useDateOrder(options.dateOrder);
  }

  get encoding(): string {
    return this.transcoder.encoding;
  }

  /** A comma if any column has decimal commas, or "" while that is open. */
  get decimal(): string {
    return this.mark === "," && this.table?.decimals?.readsCommas === false ? "." : this.mark;
  }

  private get mark(): string {
    return String.fromCharCode(this.window.get(layout.SCAN_DECIMAL)).replace("\0", "");
  }

  private get table(): TableScanner | undefined {
    return this.scanner instanceof TableScanner ? this.scanner : undefined;
  }

  /** Takes a copy of the bytes, which it may change. */
  push(bytes: Buffer): void {
    const text = this.transcoder.convert(bytes);
    const endsLine = this.stuckAtLength > 0 && (text.includes(0x0a) || text.includes(0x0d));
    this.window.append(text);
    if (endsLine && (this.scanner || !isOnlyComments(this.window.unread, text.length))) this.stuckAtLength = 0;
  }

  end(): void {
    this.window.append(this.transcoder.finish());
    this.window.set(layout.SCAN_FINAL, true);
    this.stuckAtLength = 0;
  }

  /** Gives up the rows that wait for later ones, as an interruption must. Returns whether there may be any to decode. */
  stopWaiting(): boolean {
    const { table } = this;
    if (!table?.mayWait) return false;
    table.mayWait = false;
    this.stuckAtLength = 0;
    return true;
  }

  useDateOrder(order: DateOrder): void {
    this.window.set(layout.SCAN_DATE_ORDER, ORDER_CODES[order]);
  }

  /** About `budget` bytes of rows, or nothing if more bytes are needed. */
  decode(budget: number): Batch | undefined {
    const { stuckAtLength, window } = this;
    const limit = this.options.mostRecordBytes;
    const mayHaveEnded = window.length >= Math.min(stuckAtLength * 2, stuckAtLength > limit ? Infinity : limit);
    const batch = mayHaveEnded ? (this.scanner ?? this.sniff())?.scan(budget) : undefined;
    if (batch) this.stuckAtLength = 0;
    if (batch || !mayHaveEnded) return batch;
    const held = this.table?.decimals?.heldBytes ?? 0;
    if (this.scanner ? window.length - held > limit : isPastLimit(window.unread, limit))
      throw this.tooLong(window.line);
    this.stuckAtLength = window.length > THRESHOLDS.longRecordBytes ? window.length : 0;
    return undefined;
  }

  /** The start of a record whose end has not come. */
  unfinished(): Origin | undefined {
    const text = this.scanner ? this.window.unread.toString().trim() : "";
    return text ? { file: this.context.origin.file, line: this.window.line, text } : undefined;
  }

  tooLong(line: number): LimitError {
    return new LimitError(
      `${this.context.origin.file}:${line}: the record is longer than the limit of ${formatBytes(this.options.mostRecordBytes)}`,
      "Look for a quote that is not closed, or raise --max-record.",
    );
  }

  save(): SavedDecoder {
    const { window } = this;
    return {
      dialect: this.dialect,
      transcoder: this.transcoder.save(),
      unread: window.unread.toString("base64"),
      line: window.line,
      afterReturn: window.get(layout.SCAN_AFTER_RETURN) !== 0,
      decimal: this.mark,
      decimals: this.table?.decimals?.save(),
      arrayPlace: window.get(layout.SCAN_PLACE),
    };
  }

  load(saved: SavedDecoder): void {
    const { window } = this;
    if (saved.dialect) this.adopt(saved.dialect);
    this.transcoder.load(saved.transcoder);
    window.append(Buffer.from(saved.unread, "base64"));
    window.line = saved.line;
    window.set(layout.SCAN_AFTER_RETURN, saved.afterReturn);
    window.set(layout.SCAN_DECIMAL, saved.decimal.charCodeAt(0) || 0);
    this.table?.decimals?.load(saved.decimals);
    window.set(layout.SCAN_PLACE, saved.arrayPlace);
  }

  dispose(): void {
    this.options.scanAhead?.cancel(this.window);
    this.scanner?.dispose();
    this.window.dispose();
  }

  private sniff(): Scanner | undefined {
    const { context, window } = this;
    const ended = window.get(layout.SCAN_FINAL) !== 0;
    const head = { file: context.origin.file, text: window.unread.toString("latin1"), ended };
    const finding = sniff(head, this.options, this.earlier);
    if (!finding) return undefined;
    this.notices.push(...(finding.notices ?? []));
    window.at += finding.offset;
    window.line = finding.line;
    return this.adopt(finding.dialect);
  }

  private adopt(dialect: Dialect): Scanner {
    this.dialect = dialect;
    return (this.scanner = scannerFor(this.context, dialect));
  }
}
