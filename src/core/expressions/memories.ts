// What the functions that remember know of earlier rows, for each key.
import type { Retained } from "../messages/operator.js";
import type { Memory } from "../rows/memory.js";
import { Instant } from "../time/instant.js";
import { type Evaluate, type Selection, Vector } from "./vector.js";

/** What one call of such a function knows of one key. */
export interface FunctionMemory {
  /** Takes the next row, and gives its value. It may borrow entries. */
  next(args: readonly Vector[], index: number, out: Vector, time: Instant): void;
  /** Plain JSON. */
  save(): unknown;
  load(saved: unknown): void;
}

/** A rough count of the memory that is held outside the rows, for `--max-buffer`. */
export interface Usage {
  bytes: number;
}

/** The batch in hand, whose rows are in order of time. */
export interface TimedRows {
  readonly memory: Memory;
  readonly all: Selection;
  keyAt(index: number): string;
  /** A small number for that text. It holds until `keysVersion` changes. */
  keyNumberAt(index: number): number;
  readonly keysVersion: number;
  loadTime(index: number, time: Instant): Instant;
}

export type SavedMemories = [key: string, memories: unknown[]][];

const BYTES_PER_MEMORY = 120;

export class Memories implements Usage, Retained {
  bytes = 0;
  readonly whenFull = {
    cause: "what the expressions remember",
    fix: "It grows with the keys of --by, and with the length of a moving function.",
  };
  private readonly makers: (() => FunctionMemory)[] = [];
  private readonly byKey = new Map<string, FunctionMemory[]>();
  /** For each call, its memories by the numbers of the keys, as far as they have been looked up. */
  private readonly byNumber: (FunctionMemory | undefined)[][] = [];
  private keysVersion = 0;
  private readonly time = new Instant();

  constructor(private readonly rows: TimedRows) {}

  get keys(): number {
    return this.byKey.size;
  }

  /** The result is for all rows of the batch, whichever are asked for. */
  add(evaluators: readonly Evaluate[], make: () => FunctionMemory): Evaluate {
    const { rows, time } = this;
    const place = this.makers.push(make) - 1;
    const known: (FunctionMemory | undefined)[] = (this.byNumber[place] = []);
    const out = new Vector(rows.memory);
    return () => {
      const args = evaluators.map((evaluate) => evaluate(rows.all));
      if (this.keysVersion !== rows.keysVersion) this.forgetNumbers();
      this.keysVersion = rows.keysVersion;
      for (let index = 0; index < rows.all.length; index++) {
        const number = rows.keyNumberAt(index);
        while (known.length <= number) known.push(undefined);
        const memory = (known[number] ??= this.of(rows.keyAt(index))[place]);
        memory.next(args, index, out, rows.loadTime(index, time));
      }
      for (const arg of args) arg.recall();
      return out;
    };
  }

  save(): SavedMemories {
    return Array.from(this.byKey, ([key, memories]) => [key, memories.map((memory) => memory.save())]);
  }

  load(saved: SavedMemories): void {
    this.byKey.clear();
    this.forgetNumbers();
    this.bytes = 0;
    for (const [key, all] of saved) {
      this.of(key).forEach((memory, place) => {
        memory.load(all[place]);
      });
    }
  }

  private forgetNumbers(): void {
    for (const known of this.byNumber) known.length = 0;
  }

  private of(key: string): FunctionMemory[] {
    let memories = this.byKey.get(key);
    if (memories) return memories;
    this.byKey.set(key, (memories = this.makers.map((make) => make())));
    this.bytes += key.length + memories.length * BYTES_PER_MEMORY;
    return memories;
  }
}
