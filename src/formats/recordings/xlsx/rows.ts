// The rows of a sheet, with the value of each cell as a number or a text.
import { printable, quoted } from "../../../core/words.js";
import { hiddenIn, spellSerial } from "./dates.js";
import type { Attributes, Documents, PlainElements, Visitor } from "./documents.js";
import { type PlainCell, PlainRows } from "./plain-rows.js";
import { RichText, unescaped } from "./strings.js";
import type { Workbook } from "./workbook.js";

export interface Row {
  number: number;
  /** By column, with holes, up to the last that has a value. */
  cells: (string | number | undefined)[];
}

export interface Sheet {
  name: string;
  path: string;
  documents: Documents;
  workbook: Workbook;
}

/** Four times what the format allows, since not every writer keeps to that. */
const MOST_ROWS = 1 << 22;
const MOST_COLUMNS = 1 << 14;
const NUMBER = /^[+-]?(\d+(\.\d*)?|\.\d+)(e[+-]?\d+)?$/i;
const TRUTHS = new Map(Object.entries({ 0: "false", 1: "true", false: "false", true: "true" }));

/** Those that have a value, some at a time. */
export async function* rowsOf(sheet: Sheet, warns: boolean): AsyncGenerator<Row[]> {
  const reader = new RowReader(sheet, warns);
  const steps = sheet.documents.walk(sheet.path, reader);
  try {
    while (!(await steps.next()).done) yield reader.rows.splice(0);
  } finally {
    await steps.return(undefined);
  }
}

class RowReader implements Visitor {
  readonly rows: Row[] = [];
  private row: Row = { number: 0, cells: [] };
  private isInRow = false;
  private rowLength = 0;
  private column = -1;
  /** Of the cell that is open. */
  private cell: Attributes | undefined;
  private value = "";
  private isInValue = false;
  private hasFormula = false;
  private readonly rich = new RichText();
  private readonly warned = new Set<string>();
  readonly plain: PlainElements = new PlainRows((number, cells) => {
    this.openRow({ r: number });
    for (const cell of cells) this.takeCell(cell);
    this.close("row");
  });

  constructor(
    private readonly sheet: Sheet,
    private readonly warns: boolean,
  ) {}

  open(name: string, attributes: Attributes, parent: string | undefined): void {
    if (this.cell) {
      this.isInValue = name === "v";
      this.hasFormula ||= name === "f";
      this.rich.open(name, parent);
    } else if (name === "c" && parent === "row") this.openCell(attributes);
    else if (name === "row" && parent === "sheetData") this.openRow(attributes);
  }

  text(text: string): void {
    if (!this.cell) return;
    if (this.isInValue) this.value += text;
    else this.rich.add(text);
    this.sheet.documents.checkLength(this.sheet.path, this.rowLength + this.value.length + this.rich.length);
  }

  close(name: string): void {
    this.isInValue = false;
    this.rich.close();
    if (name === "c" && this.cell) this.closeCell(this.cell);
    else if (name === "row" && this.isInRow) {
      if (this.row.cells.length > 0) this.rows.push(this.row);
      this.isInRow = false;
    }
  }

  private openRow({ r }: Attributes): void {
    const number = r === undefined ? this.row.number + 1 : Number(r);
    if (!Number.isInteger(number) || number <= this.row.number || number > MOST_ROWS)
      throw this.fault(`has a row ${quoted(r ?? String(number))} after row ${this.row.number}`);
    this.row = { number, cells: [] };
    this.isInRow = true;
    this.rowLength = 0;
    this.column = -1;
  }

  private openCell(attributes: Attributes): void {
    if (!this.isInRow)
      throw this.fault(`has a row that is not directly in its sheetData, after row ${this.row.number}`);
    const column = attributes.r === undefined ? this.column + 1 : columnOf(attributes.r);
    if (column < 0 || column >= MOST_COLUMNS || this.row.cells[column] !== undefined)
      throw this.fault(`has a cell ${quoted(attributes.r ?? "")} out of place in row ${this.row.number}`);
    this.column = column;
    this.cell = attributes;
    this.value = "";
    this.hasFormula = false;
  }

  private takeCell(cell: PlainCell): void {
    this.openCell(cell.attributes);
    this.hasFormula = cell.hasFormula;
    this.isInValue = true;
    this.text(cell.text);
    this.closeCell(cell.attributes);
  }

  private closeCell({ s = "0", t = "n" }: Attributes): void {
    const value = this.rich.length > 0 ? this.rich.take() : this.valueOf(t, Number(s));
    this.cell = undefined;
    if (value !== "") this.row.cells[this.column] = value;
    else if (this.hasFormula && t !== "str")
      this.warn(
        "has a formula that was never calculated, so it is empty",
        "Open the workbook in a spreadsheet program, and save it.",
      );
    if (typeof value === "string") this.sheet.documents.checkLength(this.sheet.path, (this.rowLength += value.length));
  }

  private valueOf(type: string, style: number): string | number {
    if (type === "str" || type === "inlineStr") return unescaped(this.value);
    const text = this.value.trim();
    if (text === "" || type === "e" || type === "d") return text;
    if (type === "n") return this.numberOf(text, style);
    const value =
      type === "s" ? this.sheet.workbook.strings[Number(text)] : type === "b" ? TRUTHS.get(text) : undefined;
    if (value === undefined) throw this.fault(`has ${quoted(text)} in ${this.place}, which does not fit its type`);
    return value;
  }

  private numberOf(text: string, style: number): string | number {
    const number = Number(text);
    // Some writers put NaN or INF here.
    if (!NUMBER.test(text) || !Number.isFinite(number)) return text;
    const { isFrom1904, styles } = this.sheet.workbook;
    const shown = styles[style];
    const spelt = shown && spellSerial(number, shown, isFrom1904);
    if (!spelt) return number;
    const hidden = hiddenIn(number, shown);
    if (hidden)
      this.warn(
        `also holds ${hidden}, which its format hides, so that is left out`,
        "To keep it, format the column as a date with a time.",
      );
    return spelt;
  }

  private get place(): string {
    return `${lettersOf(this.column)}${this.row.number}`;
  }

  /** Only of the first cell with each trouble. */
  private warn(trouble: string, fix: string): void {
    if (!this.warns || this.warned.has(trouble)) return;
    this.warned.add(trouble);
    const { documents, name } = this.sheet;
    documents.context.warn({ cause: `${documents.file.label}:${printable(name)}: cell ${this.place} ${trouble}`, fix });
  }

  private fault(cause: string): Error {
    return this.sheet.documents.fault(`sheet ${this.sheet.name}`, cause);
  }
}

/** From 0 for a reference like `A7`, and -1 for one without letters. */
function columnOf(reference: string): number {
  let column = 0;
  for (let at = 0, letter; (letter = reference.charCodeAt(at) | 0x20) >= 0x61 && letter <= 0x7a; at++)
    column = column * 26 + letter - 0x60;
  return column - 1;
}

function lettersOf(column: number): string {
  return (column < 26 ? "" : lettersOf(Math.floor(column / 26) - 1)) + String.fromCharCode(0x41 + (column % 26));
}
