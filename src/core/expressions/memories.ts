// What the functions that remember know of earlier rows, for each key.
import type { Retained } from "../messages/operator.js";
import type { Memory } from "../rows/memory.js";
import { Instant } from "../time/instant.js";
import { VECTOR_ROWS } from "./layout.js";
import { type Evaluate, type Selection, Vector } from "./vector.js";

/** What one call of such a function knows of one key. */
export interface FunctionMemory {
  /** Takes the next row, and gives its value. It may borrow entries. */
  next(args: readonly Vector[], index: number, out: Vector, time: Instant): void;
  /** Plain JSON. */
  save(): unknown;
  load(saved: unknown): void;
}

/** What one call knows of all keys, each by its place in the order of their first rows. */
export interface CallMemory {
  addKey(): void;
  /** Takes a batch, and gives the value of each row. `keys`, which lies in the kernel's memory, has that place for each. */
  take(rows: TimedRows, keys: Int32Array, args: readonly Vector[], out: Vector): void;
  /** Plain JSON for each key. */
  save(): unknown[];
  /** In place of all that it knew. */
  load(saved: readonly unknown[]): void;
}

/** For a function whose keys have nothing in common. */
export class EachKey implements CallMemory {
  private memories: FunctionMemory[] = [];
  private readonly time = new Instant();

  constructor(private readonly make: () => FunctionMemory) {}

  addKey(): void {
    this.memories.push(this.make());
  }

  take(rows: TimedRows, keys: Int32Array, args: readonly Vector[], out: Vector): void {
    const { memories, time } = this;
    for (let index = 0; index < rows.list.count; index++)
      memories[keys[index]].next(args, index, out, rows.loadTime(index, time));
  }

  save(): unknown[] {
    return this.memories.map((memory) => memory.save());
  }

  load(saved: readonly unknown[]): void {
    this.memories = saved.map((one) => {
      const memory = this.make();
      memory.load(one);
      return memory;
    });
  }
}

/** A rough count of the memory that is held outside the rows, for `--max-buffer`. */
export interface Usage {
  bytes: number;
}

/** The batch in hand, whose rows are in order of time. */
export interface TimedRows {
  readonly memory: Memory;
  readonly all: Selection;
  /** Where the kernel finds them. Each set of `width` rows begins with the one that has the time. */
  readonly list: { readonly address: number; readonly count: number; readonly width: number; readonly version: number };
  keyAt(index: number): string;
  /** A small number for that text. It holds until `keysVersion` changes. */
  keyNumberAt(index: number): number;
  readonly keysVersion: number;
  loadTime(index: number, time: Instant): Instant;
}

export type SavedMemories = [key: string, memories: unknown[]][];

const BYTES_PER_MEMORY = 120;
const UNKNOWN = -1;

export class Memories implements Usage, Retained {
  bytes = 0;
  readonly whenFull = {
    cause: "what the expressions remember",
    fix: "It grows with the keys of --by, and with the length of a moving function.",
  };
  private readonly calls: CallMemory[] = [];
  /** Those of the keys, in the order of their first rows. */
  private texts: string[] = [];
  /** By the number of a key, its place in that order, as far as they have been looked up. */
  private readonly places: number[] = [];
  /** Until keys are numbered anew, or memories are loaded, `places` knows all. */
  private byText: Map<string, number> | undefined;
  private keysVersion = 0;
  /** The place of each row's key, and the version of the batch that they are for. */
  private ofRows: Int32Array | undefined;
  private batchVersion = -1;

  constructor(readonly rows: TimedRows) {}

  get keys(): number {
    return this.texts.length;
  }

  /** The result is for all rows of the batch, whichever are asked for. */
  add(evaluators: readonly Evaluate[], memory: CallMemory): Evaluate {
    const { rows } = this;
    this.calls.push(memory);
    const out = new Vector(rows.memory);
    return () => {
      const args = evaluators.map((evaluate) => evaluate(rows.all));
      memory.take(rows, this.findKeys(), args, out);
      for (const arg of args) arg.recall();
      return out;
    };
  }

  save(): SavedMemories {
    const byCall = this.calls.map((call) => call.save());
    return this.texts.map((text, place) => [text, byCall.map((saved) => saved[place])]);
  }

  load(saved: SavedMemories): void {
    this.texts = saved.map(([text]) => text);
    this.byText = undefined;
    this.forgetNumbers();
    this.bytes = this.texts.reduce((sum, text) => sum + this.bytesOf(text), 0);
    this.calls.forEach((call, place) => {
      call.load(saved.map(([, all]) => all[place]));
    });
  }

  private findKeys(): Int32Array {
    const { places, rows } = this;
    const ofRows = (this.ofRows ??= rows.memory.newList(VECTOR_ROWS));
    if (this.keysVersion !== rows.keysVersion) this.forgetNumbers();
    this.keysVersion = rows.keysVersion;
    if (this.batchVersion === rows.list.version) return ofRows;
    this.batchVersion = rows.list.version;
    for (let index = 0; index < rows.list.count; index++) {
      const number = rows.keyNumberAt(index);
      while (places.length <= number) places.push(UNKNOWN);
      if (places[number] === UNKNOWN) places[number] = this.placeOf(rows.keyAt(index));
      ofRows[index] = places[number];
    }
    return ofRows;
  }

  private bytesOf(key: string): number {
    return key.length + this.calls.length * BYTES_PER_MEMORY;
  }

  private forgetNumbers(): void {
    this.places.length = 0;
    this.batchVersion = -1;
    this.byText ??= new Map(this.texts.map((text, place) => [text, place]));
  }

  private placeOf(text: string): number {
    const { byText, calls, texts } = this;
    const known = byText?.get(text);
    if (known !== undefined) return known;
    byText?.set(text, texts.length);
    for (let call = 0; call < calls.length; call++) calls[call].addKey();
    this.bytes += this.bytesOf(text);
    return texts.push(text) - 1;
  }
}
