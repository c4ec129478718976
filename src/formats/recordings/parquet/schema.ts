// The footer of a file: its fields as a tree, and where their pages are.
import type { ColumnChunk, SchemaElement } from "hyparquet";
import { FileError } from "../../../core/errors.js";
import { lazy } from "../../../core/lazy.js";
import type { RecordedFile } from "../file.js";
import { checkSize, type RecordingContext } from "../recording.js";
import { check, decoding, isCount } from "./fault.js";

export const MAGIC = "PAR1";
export const ENCRYPTED_MAGIC = "PARE";
const TAIL_BYTES = 8;
const MOST_DEPTH = 100;

export interface Field {
  element: SchemaElement;
  children: Field[];
  /** The definition level of an entry in which it is present, and the repetition level of one in which it repeats. */
  definition: number;
  repetition: number;
  /** The numbers of the first column chunk that it has in a row group, and of the one after its last. */
  firstLeaf: number;
  endLeaf: number;
}

export interface Footer {
  columns: Field[];
  groups: { rows: number; chunks: ColumnChunk[] }[];
}

export function isFlat({ children, repetition }: Field): boolean {
  return children.length === 0 && repetition === 0;
}

export function leafFieldsOf(field: Field): Field[] {
  return field.children.length === 0 ? [field] : field.children.flatMap(leafFieldsOf);
}

export function footerOf(file: RecordedFile, context: RecordingContext): Footer {
  const tail = file.read(Math.max(MAGIC.length, file.size - TAIL_BYTES), TAIL_BYTES);
  const magic = tail.toString("latin1", 4);
  if (magic === ENCRYPTED_MAGIC)
    throw new FileError(`${file.label} is an encrypted Parquet file`, "Write it again without encryption.");
  if (magic !== MAGIC)
    throw new FileError(
      `${file.label} is a Parquet file that is cut off: it lacks the footer, without which no row can be read`,
      "Wait until its writer has closed it, or copy it again.",
    );
  const { parquetMetadata } = lazy("hyparquet/src/metadata.js");
  return decoding(file, "its footer", () => {
    const length = tail.readUInt32LE(0) + TAIL_BYTES;
    check(length <= file.size, "the length is more than the file's");
    checkSize(file, "its footer", length, context);
    const metadata = parquetMetadata(file.read(file.size - length, length), { geoparquet: false });
    const root = treeOf(metadata.schema);
    const groups = metadata.row_groups.map(({ columns, num_rows }) => ({ rows: Number(num_rows), chunks: columns }));
    const isWhole = groups.every(({ chunks, rows }) => isCount(rows) && chunks.length === root.endLeaf);
    check(isWhole, "a row group does not fit the schema");
    // Some writers leave the total at 0.
    const total = groups.reduce((sum, { rows }) => sum + rows, 0);
    check([0, total].includes(Number(metadata.num_rows)), "the row groups do not add up to the number of rows");
    return { columns: root.children, groups };
  });
}

/** The elements come depth first, each group before its children. */
function treeOf(elements: readonly SchemaElement[]): Field {
  let next = 0;
  let leaves = 0;
  const take = (parent: Pick<Field, "definition" | "repetition">, depth: number): Field => {
    const element = elements.at(next++);
    check(typeof element?.name === "string", "the schema ends too soon");
    check(depth <= MOST_DEPTH, `the schema is nested more than ${MOST_DEPTH} deep`);
    const kind = depth === 0 ? "REQUIRED" : element.repetition_type;
    const levels = {
      definition: parent.definition + Number(kind !== "REQUIRED"),
      repetition: parent.repetition + Number(kind === "REPEATED"),
    };
    const firstLeaf = leaves;
    const children: Field[] = [];
    while (children.length < (element.num_children ?? 0)) children.push(take(levels, depth + 1));
    if (children.length === 0 && depth > 0) {
      check(element.type, "a column has no type");
      leaves++;
    }
    return { element, children, ...levels, firstLeaf, endLeaf: leaves };
  };
  return take({ definition: 0, repetition: 0 }, 0);
}
