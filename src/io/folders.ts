import { mkdirSync, rmdirSync } from "node:fs";
import { dirname, resolve } from "node:path";
import { attempt } from "./failure.js";

/** The folders that a run makes for its outputs. */
export class Folders {
  private readonly needed = new Set<string>();
  /** Each after the one that it lies in. */
  private made: string[] = [];

  need(path: string): void {
    this.needed.add(path);
  }

  make(): void {
    for (const folder of this.needed) {
      const first = attempt(`make the folder ${folder}`, () => mkdirSync(folder, { recursive: true }));
      const made = [];
      for (let path = resolve(folder); first !== undefined && path.startsWith(resolve(first)); path = dirname(path))
        made.unshift(path);
      this.made.push(...made);
    }
    this.needed.clear();
  }

  keep(): void {
    this.made = [];
  }

  removeEmpty(): void {
    for (const path of this.made.splice(0).reverse()) {
      try {
        rmdirSync(path);
      } catch {
        // It has files in it.
      }
    }
  }
}
