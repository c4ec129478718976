// JSON of any size, written and read a line at a time. The first line is the value with its long lists left empty. Each
// of those follows as a line that gives its path, and then lines of its items. Every line ends with a comma.
import { closeSync, openSync, readSync } from "node:fs";
import { THRESHOLDS } from "../../core/thresholds.js";

/** Short enough for a line to be among the garbage that is collected soonest. */
const LINE_LENGTH = 1 << 15;
const READ_BYTES = 1 << 18;
const LINE_FEED = 0x0a;
const OPEN_BRACE = 0x7b;

type Path = string[];
/** A list is an array. A stream is any other iterable, and is never in memory as a whole. */
type Heading = { list: Path } | { stream: Path };

/** A stretch of a file. */
export interface FileRange {
  path: string;
  start: number;
  end: number;
}

export function* formatLongJson(value: object): Generator<string> {
  const deferred: [Heading, Iterable<unknown>][] = [];
  const outlineOf = (part: unknown, path: Path): unknown => {
    if (typeof part !== "object" || part === null) return part;
    const isArray = Array.isArray(part);
    if (isArray ? part.length > THRESHOLDS.longListItems : Symbol.iterator in part) {
      deferred.push([isArray ? { list: path } : { stream: path }, part as Iterable<unknown>]);
      return [];
    }
    if (isArray) return part.map((item, index) => outlineOf(item, [...path, String(index)]));
    if ("toJSON" in part) return part;
    return Object.fromEntries(Object.entries(part).map(([key, member]) => [key, outlineOf(member, [...path, key])]));
  };
  yield `${JSON.stringify(outlineOf(value, []))},\n`;
  for (const [heading, items] of deferred) {
    yield `${JSON.stringify(heading)},\n`;
    yield* formatItems(items);
  }
}

function* formatItems(items: Iterable<unknown>): Generator<string> {
  let line = "";
  for (const item of items) {
    line += (line ? "," : "[") + JSON.stringify(item ?? null);
    if (line.length < LINE_LENGTH) continue;
    yield `${line}],\n`;
    line = "";
  }
  if (line) yield `${line}],\n`;
}

/** Streams are read from the file whenever they are iterated, so it must stay as it is until then. */
export function parseLongJson(range: FileRange): unknown {
  let value: unknown;
  let list: unknown[] | undefined;
  let stream: FileRange | undefined;
  for (const { bytes, end } of linesOf(range)) {
    if (value === undefined) value = parseLine(bytes);
    else if (bytes[0] === OPEN_BRACE) {
      const heading = parseLine(bytes) as Heading;
      list = stream = undefined;
      if ("list" in heading) place(value, heading.list, (list = []));
      else place(value, heading.stream, streamOf((stream = { path: range.path, start: end, end })));
    } else if (stream) stream.end = end;
    else for (const item of parseLine(bytes) as unknown[]) list?.push(item);
  }
  return value;
}

function streamOf(range: FileRange): Iterable<unknown> {
  return {
    *[Symbol.iterator]() {
      for (const { bytes } of linesOf(range)) yield* parseLine(bytes) as unknown[];
    },
  };
}

function place(root: unknown, path: Path, part: unknown): void {
  type Holder = Record<string, unknown>;
  const holder = path.slice(0, -1).reduce((outer, key) => outer[key] as Holder, root as Holder);
  holder[path[path.length - 1]] = part;
}

function parseLine(bytes: Buffer): unknown {
  return JSON.parse(bytes.toString("utf8", 0, bytes.length - 1));
}

/** Each line's bytes last until the next is asked for. `end` is where that one starts. */
function* linesOf(range: FileRange): Generator<{ bytes: Buffer; end: number }> {
  let begun: Buffer[] = [];
  let position = range.start;
  for (const chunk of blocksOf(range)) {
    let from = 0;
    for (let to; (to = chunk.indexOf(LINE_FEED, from)) >= 0; from = to + 1, begun = []) {
      const last = chunk.subarray(from, to);
      yield { bytes: begun.length > 0 ? Buffer.concat([...begun, last]) : last, end: position + to + 1 };
    }
    begun.push(Buffer.from(chunk.subarray(from)));
    position += chunk.length;
  }
}

/** Each chunk lasts until the next is asked for. */
export function* blocksOf({ path, start, end }: FileRange): Generator<Buffer> {
  const descriptor = openSync(path, "r");
  const buffer = Buffer.allocUnsafe(Math.min(READ_BYTES, end - start));
  try {
    for (let position = start; position < end;) {
      const count = readSync(descriptor, buffer, 0, Math.min(buffer.length, end - position), position);
      if (count === 0) throw new Error(`${path} shrank while it was read`);
      position += count;
      yield buffer.subarray(0, count);
    }
  } finally {
    closeSync(descriptor);
  }
}
