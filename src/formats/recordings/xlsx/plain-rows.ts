// Rows as the usual writers spell them, which patterns read several times as fast as the XML parser, their twin.
import { type Attributes, PLAIN_TEXT, type PlainElements, PREFIX } from "./documents.js";
import { PLAIN_RUN } from "./strings.js";

export interface PlainCell {
  attributes: Attributes;
  hasFormula: boolean;
  text: string;
}

const BLANKS = String.raw`[ \t\r\n]*`;
/** Attributes that are not read. */
const OTHER_ATTRIBUTES = String.raw`(?: (?!r=)[a-zA-Z][\w:]*="[\w:. ]*")*`;
const FORMULA_TEXT = `${PLAIN_TEXT}(?:&(?:amp|apos|gt|lt|quot);${PLAIN_TEXT})*`;
const FORMULA = `<${PREFIX}f${OTHER_ATTRIBUTES} ?(?:/>|>${FORMULA_TEXT}</${PREFIX}f>)`;
const CONTENT = `(${FORMULA})?(?:<${PREFIX}v>(${PLAIN_TEXT})</${PREFIX}v>|<${PREFIX}is>${PLAIN_RUN}</${PREFIX}is>)?`;
const CELL_ATTRIBUTES = String.raw`(?: r="([A-Z]+\d+)")?(?: s="(\d+)")?(?: t="(\w+)")?(?: s="(\d+)")?`;

export class PlainRows implements PlainElements {
  readonly name = "row";
  readonly parent = "sheetData";
  private readonly start = new RegExp(String.raw`${BLANKS}<${PREFIX}row(?: r="(\d+)")?${OTHER_ATTRIBUTES}>`, "y");
  private readonly cell = new RegExp(`${BLANKS}<${PREFIX}c${CELL_ATTRIBUTES} ?(?:/>|>${CONTENT}</${PREFIX}c>)`, "y");
  private readonly end = new RegExp(`${BLANKS}</${PREFIX}row>`, "y");

  constructor(private readonly onRow: (number: string | undefined, cells: readonly PlainCell[]) => void) {}

  take(text: string, at: number): number {
    const { cell, end, start } = this;
    for (; ; at = end.lastIndex) {
      start.lastIndex = at;
      const row = start.exec(text);
      if (!row) return at;
      const cells: PlainCell[] = [];
      end.lastIndex = cell.lastIndex = start.lastIndex;
      for (let found: (string | undefined)[] | null; (found = cell.exec(text)); end.lastIndex = cell.lastIndex) {
        const { 1: r, 2: s, 3: t, 4: lateStyle, 5: formula, 6: value, 7: run } = found;
        if ((s && lateStyle) || (run !== undefined && t !== "inlineStr")) return at;
        const attributes = { r, s: s ?? lateStyle, t };
        cells.push({ attributes, hasFormula: formula !== undefined, text: value ?? run ?? "" });
      }
      if (!end.test(text)) return at;
      this.onRow(row[1], cells);
    }
  }
}
