import { LimitError, UsageError } from "../../core/errors.js";
import * as layout from "../../core/rows/layout.js";
import type { Block } from "../../core/rows/memory.js";
import type { Schema } from "../../core/rows/schema.js";
import type { Origin } from "../../core/rows/schemas.js";
import { THRESHOLDS } from "../../core/thresholds.js";
import { formatBytes } from "../../core/words.js";
import { type Dialect, type Finding, fromHead, type Head, type ReadOptions } from "../dialect.js";
import { lineAdviceFor } from "../line-pattern.js";
import type { Batch, Notice, Source, SourceContext, Verdict } from "../source.js";
import type { SavedDecimals } from "../table/decimals.js";
import { TableScanner } from "../table/scanner.js";
import { orderCodeOf } from "../time/text.js";
import { isOnlyComments, isPastLimit } from "./preamble.js";
import { Rewriting, type SavedRewriting } from "./rewriting.js";
import { type ScanContext, type Scanner, startAhead } from "./scanner.js";
import { scannerFor, sniff } from "./sniff.js";
import { TextBuffer } from "./text-buffer.js";
import { type SavedTranscoder, Transcoder } from "./transcoder.js";

export interface SavedText {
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
  rewriting?: SavedRewriting;
}

/** Turns the bytes of one file into rows. It does no I/O, and its chunks may end anywhere. */
export class TextSource implements Source {
  dialect: Dialect | undefined;
  private scanner: Scanner | undefined;
  readonly notices: Notice[] = [];
  private readonly buffer: TextBuffer;
  private readonly options: ReadOptions;
  private readonly earlier: Dialect | undefined;
  private readonly pattern: Block | undefined;
  private readonly transcoder: Transcoder;
  private readonly context: ScanContext;
  private readonly rewriting: Rewriting | undefined;
  private stuckAtLength = 0;

  constructor({ store, options, origin, earlier, dialect }: SourceContext) {
    const buffer = (this.buffer = new TextBuffer(store.arena));
    this.options = options;
    this.earlier = earlier;
    this.pattern = options.timePattern === undefined ? undefined : store.arena.store(Buffer.from(options.timePattern));
    this.context = { store, buffer, options, origin, notify: (notice) => this.notices.push(notice) };
    this.transcoder = new Transcoder(options.encoding, this.context.notify);
    if (options.line || options.stamps) this.rewriting = new Rewriting(this.context);
    buffer.set(layout.SCAN_KEEP_TEXT, options.keepsText);
    buffer.set(layout.SCAN_MOST_BYTES, options.mostRecordBytes);
    buffer.set(layout.SCAN_TIME_FORMAT, this.pattern?.start ?? 0);
    if (options.dateOrder) buffer.set(layout.SCAN_DATE_ORDER, orderCodeOf(options.dateOrder));
    if (dialect) this.adopt(dialect);
  }

  get isBetweenRecords(): boolean {
    return this.scanner !== undefined && this.buffer.length === 0 && !this.rewriting?.heldBytes;
  }

  get canScanAhead(): boolean {
    return this.buffer.isScanned && this.options.scanAhead?.isResting === false;
  }

  get hasUnread(): boolean {
    return this.buffer.length > 0;
  }

  get line(): number {
    return this.buffer.line;
  }

  set line(line: number) {
    this.buffer.line = line;
  }

  get schema(): Schema | undefined {
    return this.scanner?.schema;
  }

  get encoding(): string {
    return this.transcoder.encoding;
  }

  /** A comma if any column has decimal commas, or "" while that is open. */
  get decimal(): string {
    return this.mark === "," && this.table?.decimals?.readsCommas === false ? "." : this.mark;
  }

  private get mark(): string {
    return String.fromCharCode(this.buffer.get(layout.SCAN_DECIMAL)).replace("\0", "");
  }

  private get table(): TableScanner | undefined {
    return this.scanner instanceof TableScanner ? this.scanner : undefined;
  }

  /** Takes a copy of the bytes, which it may change. */
  push(bytes: Buffer): void {
    const text = this.transcoder.convert(bytes);
    const endsLine = this.stuckAtLength > 0 && (text.includes(0x0a) || text.includes(0x0d));
    this.append(text, false);
    if (endsLine && (this.scanner || !isOnlyComments(this.buffer.unread, text.length))) this.stuckAtLength = 0;
  }

  scanAhead(budget: number): boolean {
    const cells = this.table?.schema.cells;
    return (
      this.scanner !== undefined && cells !== 0 && this.stuckAtLength === 0 && startAhead(this.context, budget, cells)
    );
  }

  end(): void {
    this.append(this.transcoder.finish(), true);
    this.buffer.set(layout.SCAN_FINAL, true);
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

  /** About `budget` bytes of rows, or nothing if more bytes are needed. */
  read(budget: number): Batch | undefined {
    const { stuckAtLength, buffer } = this;
    const limit = this.options.mostRecordBytes;
    const mayHaveEnded = buffer.length >= Math.min(stuckAtLength * 2, stuckAtLength > limit ? Infinity : limit);
    const batch = mayHaveEnded ? (this.scanner ?? this.sniff())?.scan(budget) : undefined;
    if (batch) this.stuckAtLength = 0;
    if (batch || !mayHaveEnded) return batch;
    const held = this.table?.decimals?.heldBytes ?? 0;
    const isTooLong = this.scanner ? buffer.length - held > limit : isPastLimit(buffer.unread, limit);
    if (isTooLong || (this.rewriting?.heldBytes ?? 0) > limit) throw this.tooLong(buffer.line);
    this.stuckAtLength = buffer.length > THRESHOLDS.longRecordBytes ? buffer.length : 0;
    return undefined;
  }

  /** The start of a record whose end has not come. */
  unfinished(): Origin | undefined {
    const text = (
      (this.scanner ? this.buffer.unread.toString() : "") + (this.rewriting?.unfinished.toString() ?? "")
    ).trim();
    return text ? { file: this.context.origin.file, line: this.buffer.line, text } : undefined;
  }

  judge(row: number): Verdict {
    const { arena } = this.context.store;
    if ((arena.statusOf(row) & layout.KIND_MASK) === layout.TOO_LONG) throw this.tooLong(arena.lineOf(row));
    const verdict = (this.scanner as Scanner).judge(row);
    if (verdict.kind !== "bad" || this.rewriting) return verdict;
    const explain = () => {
      const { cause, fix } = verdict.explain();
      // A prefix on one line among plain records is damage.
      const advice =
        this.dialect?.format === "table" ? lineAdviceFor(this.context.store.schemas.originOf(row).text) : undefined;
      return { cause, fix: advice ?? fix };
    };
    return { ...verdict, explain };
  }

  private tooLong(line: number): LimitError {
    return new LimitError(
      `${this.context.origin.file}:${line}: the record is longer than the limit of ${formatBytes(this.options.mostRecordBytes)}`,
      "Look for a quote that is not closed, or raise --max-record.",
    );
  }

  save(): SavedText {
    const { buffer } = this;
    return {
      dialect: this.dialect,
      transcoder: this.transcoder.save(),
      unread: buffer.unread.toString("base64"),
      line: buffer.line,
      afterReturn: buffer.get(layout.SCAN_AFTER_RETURN) !== 0,
      decimal: this.mark,
      decimals: this.table?.decimals?.save(),
      arrayPlace: buffer.get(layout.SCAN_PLACE),
      rewriting: this.rewriting?.save(),
    };
  }

  load(saved: SavedText): void {
    const { buffer } = this;
    if (saved.dialect && !this.scanner) this.adopt(saved.dialect);
    buffer.at += buffer.length;
    this.stuckAtLength = 0;
    this.transcoder.load(saved.transcoder);
    buffer.append(Buffer.from(saved.unread, "base64"));
    buffer.line = saved.line;
    buffer.set(layout.SCAN_AFTER_RETURN, saved.afterReturn);
    buffer.set(layout.SCAN_DECIMAL, saved.decimal.charCodeAt(0) || 0);
    this.table?.decimals?.load(saved.decimals);
    buffer.set(layout.SCAN_PLACE, saved.arrayPlace);
    if (saved.rewriting) this.rewriting?.load(saved.rewriting);
  }

  dispose(): void {
    this.options.scanAhead?.cancel(this.buffer);
    this.scanner?.dispose();
    this.rewriting?.dispose();
    this.buffer.dispose();
    if (this.pattern) this.context.store.arena.free(this.pattern);
  }

  private append(text: Buffer, isLast: boolean): void {
    if (this.rewriting) this.rewriting.append(text, isLast);
    else this.buffer.append(text);
  }

  private find(head: Head): Finding | undefined {
    try {
      return sniff(head, { ...this.options, ...this.rewriting?.reading }, this.earlier);
    } catch (error) {
      const advice =
        error instanceof UsageError && !this.rewriting && lineAdviceFor(fromHead(/.+/.exec(head.text)?.[0] ?? ""));
      throw advice ? new UsageError(error.message, advice) : error;
    }
  }

  private sniff(): Scanner | undefined {
    const { context, buffer } = this;
    const ended = buffer.get(layout.SCAN_FINAL) !== 0;
    const head = { file: context.origin.file, text: buffer.unread.toString("latin1"), ended };
    const finding = this.find(head);
    if (!finding) return undefined;
    this.notices.push(...(finding.notices ?? []));
    buffer.at += finding.offset;
    buffer.line = finding.line - Number(this.options.headerIsRow === 0);
    if (this.options.timeUnit) finding.dialect.unit = this.options.timeUnit;
    return this.adopt(finding.dialect);
  }

  private adopt(dialect: Dialect): Scanner {
    this.dialect = dialect;
    return (this.scanner = scannerFor(this.context, dialect));
  }
}
