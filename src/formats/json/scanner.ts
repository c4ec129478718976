import { LimitError } from "../../core/errors.js";
import type { Problem } from "../../core/problem.js";
import type { Arena } from "../../core/rows/arena.js";
import { MISFIT_MARK } from "../../core/rows/line-layout.js";
import { shellWord } from "../../core/words.js";
import * as layout from "../../core/rows/layout.js";
import type { Block } from "../../core/rows/memory.js";
import type { Schema } from "../../core/rows/schema.js";
import { MOST_COLUMNS } from "../../core/rows/schemas.js";
import { EMPTY_SKELETON } from "../../core/rows/skeleton.js";
import { parseJson } from "../../core/rows/values.js";
import { THRESHOLDS } from "../../core/thresholds.js";
import type { JsonDialect } from "../dialect.js";
import type { Batch, Verdict } from "../source.js";
import { encodingProblem } from "../text/encodings.js";
import { runKernel, type ScanContext, type Scanner } from "../text/scanner.js";
import { timeProblemOf, timeTextOf } from "../time/problem.js";
import { isShapedLikeTime } from "../time/text.js";
import { recordLength } from "./extent.js";
import { UnionSwitch } from "./union-switch.js";
import { tableOfWords } from "./word-table.js";

const OPEN_BRACKET = 0x5b;
const CLOSE_BRACKET = 0x5d;
const BYTE_ORDER_MARK = "\ufeff";

/** In one batch. They are retired only between batches, and take least memory if that is soon. */
const MOST_NEW_SCHEMAS = 128;

/** Gives the kernel the schemas it meets, and deals with all that is not a well-formed object. */
export class JsonScanner implements Scanner {
  private readonly buckets: Block;
  private wordTable: Block | undefined;
  private readonly union: UnionSwitch | undefined;
  private readonly arena: Arena;
  private faultSchema: Schema | undefined;
  private readonly stopForgetting: () => void;

  constructor(
    private readonly context: ScanContext,
    private readonly dialect: JsonDialect,
  ) {
    const { buffer, options, store } = context;
    this.arena = store.arena;
    this.buckets = store.arena.allocateZeroed(layout.BUCKETS_UNION + 4);
    buffer.set(layout.SCAN_BUCKETS, this.buckets.start);
    buffer.set(layout.SCAN_MULTILINE, dialect.multiline);
    buffer.set(layout.SCAN_STYLE, options.line ? layout.HAS_MISFITS : 0);
    this.union =
      options.keyUnion &&
      new UnionSwitch({
        context,
        union: options.keyUnion,
        buckets: this.buckets.start,
        addSchema: (skeleton) => this.addSchema(skeleton),
        fullSkeleton: () => {
          this.arena.kernel.spellSkeleton(buffer.address);
          return this.skeleton;
        },
      });
    this.stopForgetting = store.schemas.beforeRetiring(() => {
      options.scanAhead?.cancel(buffer);
      this.arena.bytes.fill(0, this.buckets.start, this.buckets.start + layout.BUCKETS_WORDS);
      buffer.set(layout.SCAN_SCHEMA, 0);
      buffer.set(layout.SCAN_FAULT_SCHEMA, 0);
      this.faultSchema = undefined;
      this.union?.forgetSchemas();
    });
  }

  scan(budget: number): Batch | undefined {
    const { origin, buffer } = this.context;
    this.union?.prepare();
    for (;;) {
      const batch = this.runKernel(budget);
      if (batch.rows.length > 0)
        return batch.outcome === layout.NEW_SCHEMA
          ? this.lengthen(batch, Math.min(budget, THRESHOLDS.batchBytes))
          : batch;
      if (batch.outcome === layout.NEW_SCHEMA) this.learnSchema();
      if (batch.outcome === layout.TOO_DEEP) {
        throw new LimitError(`${origin.file}:${buffer.line}: the JSON is nested deeper than the limit of 256 levels`);
      }
      if (batch.outcome === layout.NEEDS_INPUT) return this.unclosedArray();
      if (batch.outcome === layout.IRREGULAR && !this.passPunctuation()) return this.takeMalformed();
    }
  }

  judge(row: number): Verdict {
    const { options, store } = this.context;
    const status = this.arena.statusOf(row);
    const kind = status & layout.KIND_MASK;
    const isMisfit = options.line !== undefined && kind === layout.MALFORMED;
    return {
      kind: "bad",
      torn: (status & layout.UNFINISHED) !== 0,
      isTimeless: () => !options.hasOnlyRows && !isMisfit && !this.seemsTimed(row, kind),
      explain() {
        if (kind < layout.COMMENT) return timeProblemOf(row, store.schemas.of(row), options);
        if (kind === layout.BAD_ENCODING) return encodingProblem(options);
        if (options.line && isMisfit) return { cause: `the line does not fit --line ${shellWord(options.line.text)}` };
        return problemIn(store.schemas.originOf(row).text);
      },
    };
  }

  dispose(): void {
    this.stopForgetting();
    this.arena.free(this.buckets);
    if (this.wordTable) this.arena.free(this.wordTable);
    this.union?.dispose();
  }

  private runKernel(budget: number): ReturnType<typeof runKernel> {
    const batch = runKernel(this.context, budget);
    this.union?.countRows(batch);
    return batch;
  }

  private seemsTimed(row: number, kind: number): boolean {
    const { options, store } = this.context;
    if (kind < layout.COMMENT) return isShapedLikeTime(timeTextOf(row, store.schemas.of(row)), options);
    const timeKey = JSON.stringify(this.dialect.time[0].split(".").at(-1)).slice(1, -1);
    const afterKey = store.schemas.originOf(row).text.split(timeKey).slice(1);
    return afterKey.some((rest) => /^["']?\s*:?\s*["']?[+-]?\d/.test(rest));
  }

  /** Scans on past new schemas, or keys that keep changing would make a batch of each row. */
  private lengthen(batch: ReturnType<typeof runKernel>, budget: number): Batch {
    const { buffer } = this.context;
    const rows: number[] = [];
    let traits = 0;
    for (let bytes = 0, learnt = 0; ; batch = this.runKernel(budget - bytes)) {
      for (const row of batch.rows) {
        rows.push(row);
        bytes += this.arena.sizeOf(row);
      }
      traits |= batch.traits & layout.ROUNDED;
      // A schema that may be refused waits until the rows before it have been passed on.
      const mayBeRefused = buffer.get(layout.SCAN_SKELETON_END) - buffer.get(layout.SCAN_SKELETON) > MOST_COLUMNS;
      if (batch.outcome !== layout.NEW_SCHEMA || bytes > budget / 2 || learnt === MOST_NEW_SCHEMAS || mayBeRefused)
        break;
      learnt++;
      this.learnSchema();
    }
    return { rows: new Int32Array(rows), traits };
  }

  private addSchema(skeleton: string): Schema {
    const { input, file } = this.context.origin;
    return this.context.store.schemas.add({ input, file, skeleton, time: this.dialect.time });
  }

  private learnSchema(): void {
    const { buffer, options } = this.context;
    const schema = this.addSchema(this.skeleton);
    const { block } = schema;
    const bucket = buffer.get(layout.SCAN_BUCKET) / 4;
    this.arena.words[(block.start + layout.SCHEMA_CHAIN) / 4] = this.arena.words[bucket];
    this.arena.words[bucket] = block.start;
    this.union?.meet(schema);
    const { namedKeys } = options;
    if (!namedKeys || this.wordTable || ++namedKeys.schemasSeen < THRESHOLDS.schemasWithAllKeys) return;
    this.wordTable = tableOfWords(this.arena, namedKeys, this.dialect.time);
    this.arena.words[(this.buckets.start + layout.BUCKETS_WORDS) / 4] = this.wordTable.start;
  }

  /** That of the record at which the scan has stopped. */
  private get skeleton(): string {
    const { buffer } = this.context;
    return this.arena.bytes.toString("latin1", buffer.get(layout.SCAN_SKELETON), buffer.get(layout.SCAN_SKELETON_END));
  }

  /** Takes the brackets of an array of records, or the mark of a file that was appended. Returns whether it did. */
  private passPunctuation(): boolean {
    const { buffer } = this.context;
    const place = buffer.get(layout.SCAN_PLACE);
    const start = buffer.unread.toString("utf8", 0, 3);
    const byte = start.charCodeAt(0);
    const isMultiline = buffer.get(layout.SCAN_MULTILINE) !== 0;
    if (start === BYTE_ORDER_MARK) buffer.at += 3;
    else if (byte === OPEN_BRACKET && place === layout.OUTSIDE_ARRAY && isMultiline) this.enter(layout.ARRAY_START);
    else if (byte === CLOSE_BRACKET && (place === layout.ARRAY_START || place === layout.AFTER_ELEMENT)) {
      this.enter(layout.OUTSIDE_ARRAY);
    } else return false;
    return true;
  }

  private enter(place: number): void {
    this.context.buffer.set(layout.SCAN_PLACE, place);
    this.context.buffer.at++;
  }

  private takeMalformed(): Batch | undefined {
    const { buffer } = this.context;
    const ended = buffer.get(layout.SCAN_FINAL) !== 0;
    const { unread } = buffer;
    const length = recordLength(unread, buffer.get(layout.SCAN_MULTILINE) !== 0, ended);
    if (length === undefined) return undefined;
    const record = unread.subarray(0, length);
    const kind = record.includes(layout.INVALID_BYTE) ? layout.BAD_ENCODING : layout.MALFORMED;
    const text = record.toString("utf8", Number(this.context.options.line !== undefined && record[0] === MISFIT_MARK));
    const isLast = ended && length === unread.length;
    const batch = this.fault(isLast ? kind | layout.UNFINISHED : kind, withoutBlankEnd(text));
    buffer.at += length;
    buffer.line += text.match(/\r\n?|\n/g)?.length ?? 0;
    buffer.set(layout.SCAN_AFTER_RETURN, false);
    if (buffer.get(layout.SCAN_PLACE) !== layout.OUTSIDE_ARRAY) {
      buffer.set(
        layout.SCAN_PLACE,
        isLast ? layout.OUTSIDE_ARRAY : text === "]" ? layout.OUTSIDE_ARRAY : layout.AFTER_ELEMENT,
      );
    }
    return batch;
  }

  /** An array that the file ends within was cut off, and that must not pass in silence. */
  private unclosedArray(): Batch | undefined {
    const { buffer } = this.context;
    if (buffer.get(layout.SCAN_FINAL) === 0 || buffer.get(layout.SCAN_PLACE) === layout.OUTSIDE_ARRAY) return undefined;
    buffer.set(layout.SCAN_PLACE, layout.OUTSIDE_ARRAY);
    return this.fault(layout.MALFORMED | layout.UNFINISHED, "[");
  }

  private fault(status: number, text: string): Batch {
    const { store, buffer } = this.context;
    const schema = (this.faultSchema ??= this.addSchema(EMPTY_SKELETON));
    buffer.set(layout.SCAN_FAULT_SCHEMA, schema.block.start);
    const row = store.build(schema, { line: buffer.line, status, cells: [], text });
    return { rows: Int32Array.of(row), traits: 0 };
  }
}

function problemIn(text: string): Problem {
  if (text === "[") return { cause: "the array of records is not closed" };
  try {
    parseJson(text);
    return {
      cause: text.startsWith("{") ? "a comma is missing before this record" : "the record is not a JSON object",
    };
  } catch (error) {
    const reason = (error as Error).message.replace(/, (\.\.\.)?".*$/s, "").replace(/ in JSON| \(line .*/g, "");
    return { cause: `malformed JSON: ${reason}` };
  }
}

function withoutBlankEnd(text: string): string {
  let end = text.length;
  while (end > 0 && " \t\r\n".includes(text[end - 1])) end--;
  return text.slice(0, end);
}
