// The WebAssembly kernel, of which each thread has an instance of its own on the one shared memory.
import type { ListKernel } from "../messages/kernel.js";

export interface Kernel extends ListKernel {
  useScratch(address: number): void;
  copyText(out: number, from: number, length: number): number;
  scanTable: (scanner: number) => number;
  scanJson: (scanner: number) => number;
  spellSkeleton(scanner: number): void;
  addMember(union: number, member: number): void;
  noteWords(table: number, start: number, end: number): void;
  rewriteLines(task: number): void;
  stampRows(task: number, out: number, outEnd: number): number;
  useTimeSettings(pattern: number, dateOrder: number): void;
  readTime(row: number, start: number, end: number): number;
  lastOffset(): number;
  runJobs(job: number, lastJob: number, out: number, outEnd: number): number;
  readElements(
    rows: number,
    stride: number,
    from: number,
    to: number,
    cell: number,
    isTyped: number,
    path: number,
    vector: number,
  ): number;
  countElements(row: number, cell: number): number;
  endOfLength(rows: number, from: number, to: number, cell: number): number;
  listParts(rows: number, from: number, to: number, cell: number, root: number, list: number, vector: number): number;
  spellInt64(out: number, high: number, low: number, isNegative: boolean): number;
  spellColumns(first: number, end: number, rows: number, outEnd: number): number;
  spellEntries(column: number, count: number, levels: number, isString: boolean, out: number, outEnd: number): number;
  assembleRows(leaves: number, program: number, bounds: number, most: number, texts: number, end: number): number;
  assemblyStop(): number;
  spellFloat(out: number, float: number): number;
  spellDouble(out: number, value: number): number;
  spellDoubles(doubles: number, count: number, texts: number): void;
  putDouble(out: number, text: number): number;
  spellDecimal(out: number, high: number, low: number, places: number): number;
  spellDate(out: number, high: number, low: number, places: number, offset: number): number;
  interpolateRows(task: number, port: number, result: number, pairing: number, out: number, outEnd: number): number;
  finishRows(task: number, port: number, result: number, end: number, pairing: number, out: number): number;
  copyAsWritten(to: number, first: number, from: number, count: number): number;
  extendRows(task: number, index: number, out: number, outEnd: number): number;
  madeEnd(): number;
  writtenEnd(): number;
  firstFormulaRow(): number;
  endOfSame(rows: number, stride: number, from: number, to: number, offset: number): number;
  readMixed(rows: number, stride: number, from: number, to: number, table: number, vector: number): number;
  readColumn(
    rows: number,
    stride: number,
    from: number,
    to: number,
    cell: number,
    isTyped: number,
    vector: number,
  ): number;
  readDates(vector: number, count: number, leastLength: number): void;
  readRowDates(
    rows: number,
    stride: number,
    from: number,
    to: number,
    cell: number,
    isTyped: number,
    flags: number,
    vector: number,
  ): void;
  readRowNumbers(
    rows: number,
    stride: number,
    from: number,
    to: number,
    cell: number,
    isTyped: number,
    places: number,
    vector: number,
  ): void;
  addDecimals(left: number, right: number, index: number, sign: number, keepsDigits: number, out: number): number;
  readLeading(vector: number, index: number, out: number): number;
  findTexts(vector: number, count: number, way: number, parts: number, ifFound: number, out: number): void;
  joinTexts(vector: number, from: number, to: number, bounds: number, room: number, roomEnd: number): number;
  matchTexts(left: number, index: number, right: number, place: number): number;
  recase(vector: number, count: number, toUpper: number, room: number, roomEnd: number, out: number): void;
  isShortest(vector: number, index: number): number;
  wholeAt(vector: number, index: number, places: number): number;
  calculate(operation: number, left: number, right: number, count: number, out: number): void;
  compare(holds: number, left: number, right: number, count: number, out: number): number;
  toTruths(vector: number, count: number, out: number): number;
  emptyNaNs(vector: number, from: number, to: number): number;
  readTruths(vector: number, from: number, to: number): number;
  hasTag(vector: number, from: number, to: number, least: number, most: number): number;
  reaches(vector: number, count: number, least: number): number;
  narrow(vector: number, truth: number, list: number, count: number, isAll: number): number;
  gather(vector: number, list: number, count: number, out: number): void;
  countValues(vector: number, from: number, to: number): number;
  sumShort(vector: number, from: number, to: number): number;
  sumLong(vector: number, from: number, to: number): number;
  sumDoubles(vector: number, from: number, to: number, squares: number): number;
  moveSums(
    task: number,
    rows: number,
    stride: number,
    keys: number,
    vector: number,
    from: number,
    to: number,
    out: number,
  ): number;
  addDeviations(vector: number, from: number, to: number, count: number, mean: number, squares: number): number;
  findExtreme(vector: number, from: number, to: number, sign: number): number;
  summarise(aggregate: number, vector: number, spans: number, first: number, count: number, out: number): number;
  measureWindows(times: number, places: number, first: number, count: number, out: number): number;
  markFilled(table: number, rows: number, count: number, cells: number): void;
  listFilled(table: number, rows: number, count: number, cells: number, cell: number, out: number): number;
  findSteps(rows: number, from: number, to: number, spans: number, times: number, high: number, low: number): number;
  findSeries(rows: number, from: number, to: number, ofKeys: number, out: number): number;
  tallySeries(ofRows: number, from: number, to: number, tallies: number, present: number): number;
  placeSeries(
    ofRows: number,
    from: number,
    to: number,
    tallies: number,
    present: number,
    count: number,
    spans: number,
    order: number,
    placed: number,
  ): void;
  findSlots(
    slots: number,
    stride: number,
    used: number,
    ofSeries: number,
    present: number,
    count: number,
    out: number,
  ): number;
  countGroups(slots: number, stride: number, numbers: number, count: number, spans: number, rows: number): void;
  openSlot(slot: number, stride: number, series: number): void;
  openSlots(slots: number, stride: number, ofSeries: number, count: number): void;
  accumulate(
    aggregate: number,
    vector: number,
    spans: number,
    numbers: number,
    first: number,
    count: number,
    states: number,
    stride: number,
  ): number;
  followRows: (
    latests: number,
    states: number,
    places: number,
    vector: number,
    rows: number,
    series: number,
    slots: number,
    from: number,
    to: number,
  ) => number;
  noteLatest(latest: number, vector: number, index: number, row: number): void;
  finishStates(
    aggregate: number,
    numbers: number,
    first: number,
    count: number,
    states: number,
    stride: number,
    out: number,
  ): number;
  narrowRows(list: number, count: number, forms: number, out: number): number;
  makeRecords(task: number, count: number, out: number, list: number): number;
  setSortBase(base: number, row: number): void;
  holdRows(held: number, list: number, count: number): number;
  sortHeld(held: number): void;
  nextHeldSize(held: number): number;
  unpackHeld(held: number, out: number, outEnd: number, list: number): number;
  gatherHeld(held: number, spill: number): number;
  noteLastTime(held: number, spill: number): void;
  lengthensRun(held: number, spill: number): number;
  traitsOfSorted(list: number, count: number): number;
  beginMerge(merge: number): void;
  enterRun(merge: number, run: number): number;
  mergeRows(merge: number, outEnd: number, list: number): number;
  listCells(
    start: number,
    end: number,
    columns: number,
    bytes: number,
    isLast: boolean,
    list: number,
    stride: number,
  ): number;
  skipShortCells(list: number, stride: number, rows: number, type: number): number;
  readCells(
    list: number,
    stride: number,
    row: number,
    rows: number,
    type: number,
    mayRound: boolean,
    values: number,
    levels: number,
  ): number;
  dropNulls(values: number, levels: number, rows: number): number;
  makeDictionary(values: number, count: number, type: number, table: number, entries: number, picks: number): number;
  findRange(values: number, count: number, type: number, out: number): number;
  writeTexts(values: number, count: number, out: number): number;
  writeBooleans(values: number, count: number, out: number): number;
  writeRuns(list: number, count: number, width: number, out: number): number;
  compressSnappy(start: number, end: number, table: number, out: number): number;
  roomToDeflate(): number;
  deflate(start: number, end: number, room: number, out: number): number;
}

export interface SharedKernel {
  code: object;
  space: { buffer: SharedArrayBuffer; grow(pages: number): void };
}

// Node's own types leave WebAssembly out.
declare const WebAssembly: {
  Memory: new (limits: { initial: number; maximum: number; shared: true }) => SharedKernel["space"];
  Module: new (code: Uint8Array) => object;
  Instance: new (module: object, imports: object) => { exports: Kernel };
};

export const PAGE = 65_536;
export const MOST_PAGES = 65_535;
/** Pages cost nothing until they are touched, while growing makes V8 throw away its optimised code. */
const FIRST_PAGES = 4096;

export function compile(code: Uint8Array): object {
  return new WebAssembly.Module(code);
}

/** Nothing if the system refuses the address space, of which Node asks for 10 GiB however little is used. */
export function reserveSpace(): SharedKernel["space"] | undefined {
  try {
    return new WebAssembly.Memory({ initial: FIRST_PAGES, maximum: MOST_PAGES, shared: true });
  } catch (error) {
    if (error instanceof RangeError) return undefined;
    throw error;
  }
}

export function instantiate({ code, space }: SharedKernel, scratch: number): Kernel {
  const kernel = new WebAssembly.Instance(code, { env: { memory: space } }).exports;
  kernel.useScratch(scratch);
  return kernel;
}
