import type { Memory } from "../rows/memory.js";
import type { Vector } from "./vector.js";

/** Has the kernel seek constant texts in the entries that are TEXT, in one of the ways of `layout.ts`. */
export class TextSearch {
  private readonly parts: number;

  constructor(
    memory: Memory,
    private readonly way: number,
    texts: readonly string[],
  ) {
    const word = (length: number) => new Uint8Array(Int32Array.of(length).buffer);
    const parts = texts.map((text) => Buffer.from(text)).flatMap((bytes) => [word(bytes.length), bytes]);
    this.parts = memory.store(Buffer.concat([...parts, word(-1)])).start;
  }

  /** Sets `out` to `ifFound` where an entry holds any of them, and to its opposite where it holds none. It leaves the rest. */
  run(found: Vector, count: number, ifFound: boolean, out: Vector): void {
    out.memory.kernel.findTexts(found.address, count, this.way, this.parts, Number(ifFound), out.address);
  }
}
