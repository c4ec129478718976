// The kernel's functions for lists of messages. `kernel/operate/` says what each does.

export interface ListKernel {
  sweepFind(port: number, leads: number, count: number, matches: number): number;
  sweepSets(
    leads: number,
    count: number,
    matches: number,
    needed: number,
    messages: number,
    origins: number,
    width: number,
  ): number;
  sweepUse(port: number, places: number, sets: number, messages: number, later: number, width: number): void;
  sweepInStep(leads: number, count: number, messages: number, origins: number, width: number): void;
  clearList(list: number, count: number): void;
  copyList(to: number, from: number, count: number): void;
  pickMessages(places: number, count: number, messages: number): void;
  countAtLeast(list: number, count: number, least: number): number;
  keepUnused(entries: number, count: number): number;
  sharedLength(one: number, other: number, most: number): number;
  mergeLists(ports: number, count: number, tree: number, most: number, messages: number, outputs: number): number;
  moveRows(list: number, count: number, out: number, end: number): number;
  movedEnd(): number;
  stageTagged(table: number, rows: number, from: number, to: number, staged: number, ends: number): number;
  noteTag(table: number, message: number, cell: number, port: number, control: number): void;
  findKey(table: number, message: number): number;
  findKeys(table: number, rows: number, from: number, to: number): number;
  numberKey(table: number): number;
  noteKeySpelling(table: number, message: number): void;
  rehashKeys(table: number, from: number, to: number): void;
  areRising(list: number, count: number): number;
  skipFlags(rows: number, from: number, to: number, cell: number): number;
  skipDigitFlags(rows: number, to: number, firstCell: number, cells: number): number;
  skipValues(rows: number, from: number, to: number, cell: number): number;
  routeByControls(
    sets: number,
    count: number,
    width: number,
    controls: number,
    isOwn: boolean,
    messages: number,
    outputs: number,
    rest: number,
  ): number;
  routedCount(): number;
  unroutedCount(): number;
  fillJobs(table: number, messages: number, outputs: number, width: number, at: number, end: number): number;
}
