// The texts of cells, which are written alike in a sheet and in the table that sheets share.
import { type Documents, PLAIN_TEXT, PREFIX } from "./documents.js";

/** For patterns: a text of one run, which it captures. */
export const PLAIN_RUN = `<${PREFIX}t(?: xml:space="preserve")?>(${PLAIN_TEXT})</${PREFIX}t>`;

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
  if (!text.includes("_x")) return text;
  return text.replace(/_x([\dA-Fa-f]{4})_/g, (_, code: string) => String.fromCharCode(parseInt(code, 16)));
}

export async function readSharedStrings(documents: Documents, path: string): Promise<string[]> {
  const strings: string[] = [];
  const rich = new RichText();
  const pattern = new RegExp(String.raw`[ \t\r\n]*<${PREFIX}si>${PLAIN_RUN}</${PREFIX}si>`, "y");
  const take = (text: string, at: number) => {
    pattern.lastIndex = at;
    for (let found; (found = pattern.exec(text)); at = pattern.lastIndex) strings.push(unescaped(found[1]));
    return at;
  };
  await documents.load(path, "its table of shared strings", {
    plain: { name: "si", parent: "sst", take },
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
