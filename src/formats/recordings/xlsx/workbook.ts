// What the sheets of a workbook have in common: their names, their strings, and the formats that make dates of numbers.
import { posix } from "node:path";
import { type Shown, shownByBuiltIn, shownByCode } from "./dates.js";
import type { Documents } from "./documents.js";
import { readSharedStrings, unescaped } from "./strings.js";

export const WORKBOOK_PATH = "xl/workbook.xml";
const LINKS_PATH = "xl/_rels/workbook.xml.rels";

export interface Workbook {
  /** The path of each by its name. A sheet that is only a chart is not among them. */
  sheets: Map<string, string>;
  isFrom1904: boolean;
  strings: string[];
  /** By the number of a cell's style. */
  styles: (Shown | undefined)[];
}

interface Link {
  kind: string;
  path: string;
}

export async function readWorkbook(documents: Documents): Promise<Workbook> {
  const links = await readLinks(documents);
  const pathOf = (wanted: string) => [...links.values()].find(({ kind }) => kind === wanted)?.path;
  const [stringsPath, stylesPath] = [pathOf("sharedStrings"), pathOf("styles")];
  return {
    ...(await readSheets(documents, links)),
    strings: stringsPath ? await readSharedStrings(documents, stringsPath) : [],
    styles: stylesPath ? await readStyles(documents, stylesPath) : [],
  };
}

async function readLinks(documents: Documents): Promise<Map<string, Link>> {
  const links = new Map<string, Link>();
  await documents.load(LINKS_PATH, "its list of documents", {
    open(name, { Id = "", Target = "", Type = "" }) {
      if (name === "Relationship")
        links.set(Id, { kind: posix.basename(Type), path: posix.resolve("/xl", Target).slice(1) });
    },
  });
  return links;
}

async function readSheets(
  documents: Documents,
  links: ReadonlyMap<string, Link>,
): Promise<Pick<Workbook, "sheets" | "isFrom1904">> {
  const sheets = new Map<string, string>();
  let isFrom1904 = false;
  await documents.load(WORKBOOK_PATH, "its list of sheets", {
    open(name, attributes, parent) {
      if (name === "workbookPr" && parent === "workbook") isFrom1904 = /^(1|true)$/.test(attributes.date1904 ?? "");
      if (name !== "sheet" || parent !== "sheets") return;
      const id = Object.entries(attributes).find(([key]) => key.endsWith(":id"))?.[1];
      // An old sheet of macros is listed with an empty link.
      if (id === "") return;
      const link = links.get(id ?? "");
      const title = unescaped(attributes.name ?? "");
      if (!link || !title || sheets.has(title))
        throw documents.fault(WORKBOOK_PATH, "lists a sheet that has no document, or no name of its own");
      if (link.kind === "worksheet") sheets.set(title, link.path);
    },
  });
  return { sheets, isFrom1904 };
}

async function readStyles(documents: Documents, path: string): Promise<Workbook["styles"]> {
  const custom = new Map<number, Shown | undefined>();
  const formats: number[] = [];
  await documents.load(path, "its table of styles", {
    open(name, { formatCode = "", numFmtId = "0" }, parent) {
      if (name === "numFmt" && parent === "numFmts") custom.set(Number(numFmtId), shownByCode(formatCode));
      if (name === "xf" && parent === "cellXfs") formats.push(Number(numFmtId));
    },
  });
  return formats.map((id) => (custom.has(id) ? custom.get(id) : shownByBuiltIn(id)));
}
