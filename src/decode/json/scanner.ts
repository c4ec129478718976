import { LimitError } from "../../errors.js";
import { memory } from "../../rows/kernel.js";
import * as layout from "../../rows/layout.js";
import { statusOf } from "../../rows/row.js";
import type { Shape } from "../../rows/shape.js";
import { EMPTY_SKELETON } from "../../rows/skeleton.js";
import { parseJson } from "../../rows/values.js";
import type { JsonDialect } from "../dialect.js";
import { encodingProblem } from "../encodings.js";
import { type Batch, type Problem, runKernel, type ScanContext, type Scanner, type Verdict } from "../scanner.js";
import { timeProblemOf, timeTextOf } from "../time-problem.js";
import { isShapedLikeTime } from "../time-text.js";
import { recordLength } from "./extent.js";

const OPEN_BRACKET = 0x5b;
const CLOSE_BRACKET = 0x5d;
const BYTE_ORDER_MARK = "\ufeff";

/** Gives the kernel the shapes it meets, and deals with all that is not a well-formed object. */
export class JsonScanner implements Scanner {
  private readonly buckets = memory.allocateZeroed(layout.SKELETON_BUCKETS * 4);
  private faultShape: Shape | undefined;
  private readonly stopForgetting: () => void;

  constructor(
    private readonly context: ScanContext,
    private readonly dialect: JsonDialect,
  ) {
    const { store, window } = context;
    window.set(layout.SCAN_BUCKETS, this.buckets.start);
    window.set(layout.SCAN_MULTILINE, dialect.multiline);
    this.stopForgetting = store.shapes.beforeRetiring(() => {
      context.options.scanAhead?.cancel(window);
      memory.bytes.fill(0, this.buckets.start, this.buckets.end);
      window.set(layout.SCAN_SHAPE, 0);
      this.faultShape = undefined;
    });
  }

  scan(budget: number): Batch | undefined {
    const { origin, window } = this.context;
    for (;;) {
      const batch = runKernel(this.context, budget);
      if (batch.outcome === layout.NEW_SHAPE) this.learnShape();
      if (batch.rows.length > 0) return batch;
      if (batch.outcome === layout.TOO_DEEP) {
        throw new LimitError(`${origin.file}:${window.line}: the JSON is nested deeper than the limit of 256 levels`);
      }
      if (batch.outcome === layout.NEEDS_INPUT) return this.unclosedArray();
      if (batch.outcome === layout.IRREGULAR && !this.passPunctuation()) return this.takeMalformed();
    }
  }

  judge(row: number): Verdict {
    const { options, store } = this.context;
    const shape = store.shapes.of(row);
    if ((statusOf(row) & layout.KIND_MASK) < layout.COMMENT) {
      const timeless = !isShapedLikeTime(timeTextOf(row, shape), options);
      return { kind: "bad", problem: timeProblemOf(row, shape, options), torn: false, timeless };
    }
    const { text } = store.shapes.originOf(row);
    const timeKey = JSON.stringify(this.dialect.time[0].split(".").at(-1)).slice(1, -1);
    const afterKey = text.split(timeKey).slice(1);
    return {
      kind: "bad",
      problem:
        (statusOf(row) & layout.KIND_MASK) === layout.BAD_ENCODING
          ? encodingProblem(options.encoding)
          : problemIn(text),
      torn: (statusOf(row) & layout.UNFINISHED) !== 0,
      timeless: !afterKey.some((rest) => /^["']?\s*:?\s*["']?[+-]?\d/.test(rest)),
    };
  }

  dispose(): void {
    this.stopForgetting();
    memory.free(this.buckets);
  }

  private addShape(skeleton: string): Shape {
    return this.context.store.shapes.add({ ...this.context.origin, skeleton, time: this.dialect.time });
  }

  private learnShape(): void {
    const { window } = this.context;
    const [start, end] = [window.get(layout.SCAN_SKELETON), window.get(layout.SCAN_SKELETON_END)];
    const { block } = this.addShape(memory.bytes.toString("latin1", start, end));
    const bucket = window.get(layout.SCAN_BUCKET) / 4;
    memory.words[(block.start + layout.SHAPE_CHAIN) / 4] = memory.words[bucket];
    memory.words[bucket] = block.start;
  }

  /** Takes the brackets of an array of records, or the mark of a file that was appended. Returns whether it did. */
  private passPunctuation(): boolean {
    const { window } = this.context;
    const place = window.get(layout.SCAN_PLACE);
    const start = window.unread.toString("utf8", 0, 3);
    const byte = start.charCodeAt(0);
    const isMultiline = window.get(layout.SCAN_MULTILINE) !== 0;
    if (start === BYTE_ORDER_MARK) window.at += 3;
    else if (byte === OPEN_BRACKET && place === layout.OUTSIDE_ARRAY && isMultiline) this.enter(layout.ARRAY_START);
    else if (byte === CLOSE_BRACKET && (place === layout.ARRAY_START || place === layout.AFTER_ELEMENT)) {
      this.enter(layout.OUTSIDE_ARRAY);
    } else return false;
    return true;
  }

  private enter(place: number): void {
    this.context.window.set(layout.SCAN_PLACE, place);
    this.context.window.at++;
  }

  private takeMalformed(): Batch | undefined {
    const { window } = this.context;
    const ended = window.get(layout.SCAN_FINAL) !== 0;
    const { unread } = window;
    const length = recordLength(unread, window.get(layout.SCAN_MULTILINE) !== 0, ended);
    if (length === undefined) return undefined;
    const record = unread.subarray(0, length);
    const kind = record.includes(layout.INVALID_BYTE) ? layout.BAD_ENCODING : layout.MALFORMED;
    const text = record.toString();
    const isLast = ended && length === unread.length;
    const batch = this.fault(isLast ? kind | layout.UNFINISHED : kind, text.trimEnd());
    window.at += length;
    window.line += text.match(/\r\n?|\n/g)?.length ?? 0;
    window.set(layout.SCAN_AFTER_RETURN, false);
    if (window.get(layout.SCAN_PLACE) !== layout.OUTSIDE_ARRAY) {
      window.set(
        layout.SCAN_PLACE,
        isLast ? layout.OUTSIDE_ARRAY : text === "]" ? layout.OUTSIDE_ARRAY : layout.AFTER_ELEMENT,
      );
    }
    return batch;
  }

  /** An array that the file ends within was cut off, and that must not pass in silence. */
  private unclosedArray(): Batch | undefined {
    const { window } = this.context;
    if (window.get(layout.SCAN_FINAL) === 0 || window.get(layout.SCAN_PLACE) === layout.OUTSIDE_ARRAY) return undefined;
    window.set(layout.SCAN_PLACE, layout.OUTSIDE_ARRAY);
    return this.fault(layout.MALFORMED | layout.UNFINISHED, "[");
  }

  private fault(status: number, text: string): Batch {
    const { store, window } = this.context;
    const row = store.build((this.faultShape ??= this.addShape(EMPTY_SKELETON)), {
      line: window.line,
      status,
      cells: [],
      text,
    });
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
