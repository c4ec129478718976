// The texts of cells, which are written alike in a sheet and in the table that sheets share.
import type { Documents } from "./documents.js";

/** Gathers the runs of one text, but not the guides to its pronunciation. */
export class RichText {
  private gathered = "";
  private isInRun = false;

  get length(): number {
    return this.gathered.length;
  }

  open(name: string, parent: string | undefined): void {
    this.isInRun = name === "t" && parent !== "rPh";
  }

  add(text: string): void {
    if (this.isInRun) this.gathered += text;
  }

  close(): void {
    this.isInRun = false;
  }

  take(): string {
    const { gathered } = this;
    this.gathered = "";
    return unescaped(gathered);
  }
}

/** What XML cannot hold is written like `_x000D_`. */
export function unescaped(text: string): string {
  return text.replace(/_x([\dA-Fa-f]{4})_/g, (_, code: string) => String.fromCharCode(parseInt(code, 16)));
}

export async function readSharedStrings(documents: Documents, path: string): Promise<string[]> {
  const strings: string[] = [];
  const rich = new RichText();
  await documents.load(path, "its table of shared strings", {
    open(name, _, parent) {
      rich.open(name, parent);
    },
    text(text) {
      rich.add(text);
    },
    close(name) {
      rich.close();
      if (name === "si") strings.push(rich.take());
    },
  });
  return strings;
}
