// An Excel workbook. Each sheet becomes the CSV that a spreadsheet would save, with a record for each of its rows.
import { FileError, StreamopError } from "../../../core/errors.js";
import { remembered } from "../../../core/remembered.js";
import type { RecordedFile } from "../file.js";
import type { Part, PartReading, Recording, RecordingFormat } from "../recording.js";
import { TextWriter } from "../text-writer.js";
import { isZip, readDirectory } from "../zip/directory.js";
import { Documents } from "./documents.js";
import { type Row, rowsOf, type Sheet } from "./rows.js";
import { readWorkbook, type Workbook, WORKBOOK_PATH } from "./workbook.js";

/** The header is left to be found. */
const AS_SHEET: PartReading = {
  format: "table",
  delimiter: ",",
  decimal: ".",
  encoding: "utf-8",
  ignoresQuotes: false,
  headerIsRow: 1,
};
const BINARY_WORKBOOK_PATH = "xl/workbook.bin";
const OPEN_DOCUMENT = "mimetypeapplication/vnd.oasis.opendocument.spreadsheet";
/** No workbook has a longer list of members. */
const MOST_DIRECTORY_BYTES = 1 << 22;
/** A sheet's own statement of its width is often wrong, so that is taken from so many rows. */
const MEASURED_ROWS = 1000;

export const XLSX: RecordingFormat = {
  id: "xlsx",
  title: "a workbook",
  partTitle: "sheet",
  isMixed: true,
  claims: (head, file) => kindOf(head, file) !== undefined,
  async open(file, context) {
    const kind = kindOf(file.read(0, 128), file);
    if (kind !== "xlsx")
      throw new FileError(`${file.label} is an ${kind} workbook, which streamop does not read`, "Save it as xlsx.");
    const documents = new Documents(file, context);
    return new Sheets(documents, await readWorkbook(documents));
  },
};

function kindOf(head: Buffer, file: RecordedFile): "xlsx" | "xlsb" | "ods" | undefined {
  if (!isZip(head)) return undefined;
  if (head.toString("latin1", 30, 30 + OPEN_DOCUMENT.length) === OPEN_DOCUMENT) return "ods";
  try {
    const names = readDirectory(file, (bytes) => {
      if (bytes > MOST_DIRECTORY_BYTES) throw new FileError(`${file.label} is no workbook`);
    }).map(({ name }) => name.toLowerCase());
    return names.includes(WORKBOOK_PATH) ? "xlsx" : names.includes(BINARY_WORKBOOK_PATH) ? "xlsb" : undefined;
  } catch (error) {
    // What is wrong with it is said when it is opened as an archive.
    if (error instanceof StreamopError) return undefined;
    throw error;
  }
}

class Sheets implements Recording {
  private readonly widths = new Map<string, Promise<number>>();

  constructor(
    private readonly documents: Documents,
    private readonly workbook: Workbook,
  ) {}

  async list(): Promise<string[]> {
    const names = [];
    // A sheet that cannot be read is still listed, and says why when it is asked for.
    const keep = (error: unknown) => {
      if (error instanceof StreamopError) return true;
      throw error;
    };
    for (const name of this.workbook.sheets.keys()) if (await this.find(name).catch(keep)) names.push(name);
    return names;
  }

  async find(name: string): Promise<Part | undefined> {
    const { documents, workbook } = this;
    const path = workbook.sheets.get(name);
    if (path === undefined) return undefined;
    const sheet = { name, path, documents, workbook };
    const width = await remembered(this.widths, path, () => widthOf(sheet));
    return width > 0 ? { reading: AS_SHEET, read: () => textOf(sheet, width) } : undefined;
  }
}

async function widthOf(sheet: Sheet): Promise<number> {
  let [width, measured] = [0, 0];
  for await (const rows of rowsOf(sheet, false)) {
    for (const { cells } of rows) {
      width = Math.max(width, cells.length);
      if (++measured === MEASURED_ROWS) return width;
    }
  }
  return width;
}

async function* textOf(sheet: Sheet, width: number): AsyncGenerator<Buffer> {
  const writer = new TextWriter(sheet.documents.context.arena);
  try {
    let written = 0;
    for await (const rows of rowsOf(sheet, true)) {
      for (const row of rows) {
        writer.text("\n".repeat(row.number - written - 1));
        writeRow(writer, row, width);
        written = row.number;
        if (writer.isFull) yield writer.take();
      }
    }
    if (writer.length > 0) yield writer.take();
  } finally {
    writer.close();
  }
}

function writeRow(writer: TextWriter, { cells }: Row, width: number): void {
  for (let column = 0; column < Math.max(width, cells.length); column++) {
    const cell = cells[column];
    if (column > 0) writer.byte(0x2c);
    if (typeof cell === "number") writer.number(cell);
    else if (cell !== undefined) writer.cell(cell);
  }
  writer.byte(0x0a);
}
