import { lazy } from "../lazy.js";
import { spareAddressSpace } from "../rows/address-space.js";
import { kernel, memory, sharedKernel } from "../rows/kernel.js";
import * as layout from "../rows/layout.js";
import type { Page, RowStore } from "../rows/store.js";
import * as relays from "./relay.js";
import type { ScanThreadData } from "./scan-thread.js";
import type { Window } from "./window.js";
import { THRESHOLDS } from "../thresholds.js";

const RELAYS = 4;
/** A batch takes less time than falling asleep and being woken, so the main thread first looks this often. */
const SPINS = 20_000;

/** A relay has room to list this many bytes of rows. */
const ROWS_BYTES = 7 << 19;
/** A window that needs more room than this holds a few long records, and is left to the main thread. */
const MOST_ROOM = 9 << 19;
/** Node aborts the process if a thread finds no address space for its code and heap. */
const THREAD_ADDRESS_BYTES = 2 ** 31;

interface Leg {
  relay: number;
  page: Page;
  store: RowStore;
}

/** Has a second thread scan the rest of a window while the main one works on the rows from its start. */
export class ScanAhead {
  private words: Int32Array = new Int32Array(0);
  private signal = 0;
  private free: number[] | undefined;
  private readonly running = new Map<Window, Leg>();
  private bytesSeen = 0;

  /** `room` is the most that the window's next batch could take. */
  begin(window: Window, store: RowStore, isJson: boolean, budget: number, room: number): void {
    if (window.length < THRESHOLDS.leastThreadBytes || room > MOST_ROOM) return;
    if (!this.free && (this.bytesSeen += budget / 2) < THRESHOLDS.bytesBeforeThread) return;
    const relay = (this.free ??= this.startThread()).pop();
    if (relay === undefined) return;
    const { words } = this;
    const page = store.lend(room + window.length * 2);
    const first = relays.scannerAfter(relay, 0);
    memory.words.copyWithin(first, window.address / 4, (window.address + layout.SCAN_BYTES) / 4);
    words[first + layout.SCAN_OUT / 4] = page.top;
    words[relay + relays.ROWS_STOP] = Math.min(page.top + ROWS_BYTES, page.block.end - room);
    words[first + layout.SCAN_LIST / 4] = relay * 4 + relays.LISTS_OFFSET;
    words[first + layout.SCAN_LISTED / 4] = words[relay + relays.SCANNED] = words[relay + relays.TAKEN] = 0;
    words[relay + relays.IS_JSON] = Number(isJson);
    words[relay + relays.BUDGET] = budget;
    this.running.set(window, { relay, page, store });
    window.beforeChange = () => {
      this.cancel(window);
    };
    Atomics.store(words, relay + relays.STATE, relays.State.OPEN);
    Atomics.add(words, this.signal, 1);
    Atomics.notify(words, this.signal);
    if (THRESHOLDS.threadHeadStart > 0) Atomics.wait(words, relay + relays.SCANNED, 0, THRESHOLDS.threadHeadStart);
  }

  /** If the window is being scanned ahead, moves it on by a batch as a scan would, and returns the outcome. */
  next(window: Window): number | undefined {
    const { words } = this;
    const leg = this.running.get(window);
    if (!leg) return undefined;
    const { relay, page, store } = leg;
    const taken = words[relay + relays.TAKEN];
    for (let spins = 0; Atomics.load(words, relay + relays.SCANNED) === taken; spins++) {
      const state = Atomics.load(words, relay + relays.STATE);
      if (state === relays.State.OPEN) relays.scanNext(kernel, words, relay);
      else if (state === relays.State.DONE && Atomics.load(words, relay + relays.SCANNED) === taken) {
        this.cancel(window);
        return undefined;
      } else if (spins > SPINS) Atomics.wait(words, relay + relays.SCANNED, taken, 10);
    }
    const scanner = relays.scannerAfter(relay, ++words[relay + relays.TAKEN]);
    const outcome = relays.outcomeOf(words, scanner);
    memory.words.copyWithin(window.address / 4, scanner, scanner + layout.SCAN_BYTES / 4);
    store.fresh += window.get(layout.SCAN_OUT) - page.top;
    page.top = window.get(layout.SCAN_OUT);
    if (outcome !== layout.BATCH_FULL) this.cancel(window);
    return outcome;
  }

  /** Drops what was scanned ahead. To be called before anything that a scanner reads is changed or freed. */
  cancel(window: Window): void {
    const leg = this.running.get(window);
    if (!leg) return;
    const { relay, page, store } = leg;
    const { DONE, OPEN, BUSY } = relays.State;
    while (Atomics.compareExchange(this.words, relay + relays.STATE, OPEN, DONE) === BUSY) {
      Atomics.wait(this.words, relay + relays.STATE, BUSY, 0.01);
    }
    this.running.delete(window);
    window.beforeChange = undefined;
    store.takeBack(page);
    this.free?.push(relay);
  }

  private startThread(): number[] {
    if (spareAddressSpace() < THREAD_ADDRESS_BYTES) return [];
    const places = Array.from({ length: RELAYS }, () => memory.allocate(relays.RELAY_BYTES).start / 4);
    this.signal = memory.allocateZeroed(4).start / 4;
    const workerData: ScanThreadData = {
      ...sharedKernel,
      scratch: memory.allocate(layout.SCRATCH_BYTES).start,
      relays: places,
      signal: this.signal,
    };
    this.words = new Int32Array(memory.words.buffer);
    for (const relay of places) this.words[relay + relays.STATE] = relays.State.DONE;
    try {
      const thread = new (lazy("node:worker_threads").Worker)(new URL("../command/scan-thread.cjs", import.meta.url), {
        workerData,
      });
      thread.on("error", () => undefined).unref();
      return [...places];
    } catch {
      // Where no thread can be had, the main one scans everything.
      return [];
    }
  }
}
