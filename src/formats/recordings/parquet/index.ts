// Parquet: a table in groups of rows, each kept column by column, and a footer that says where.
import type { ColumnChunk } from "hyparquet";
import { grouped, quoted } from "../../../core/words.js";
import type { Decoded } from "../../../io/location.js";
import { nextTurn } from "../../../io/notifier.js";
import { timeByName } from "../../time/field.js";
import type { RecordedFile } from "../file.js";
import { AS_TABLE, checkSize, type Part, type RecordingContext, type RecordingFormat } from "../recording.js";
import { headerOf } from "../text-writer.js";
import { type Column, type ColumnContext, LeafColumn } from "./columns.js";
import { Inflater } from "./compression.js";
import { decoding } from "./fault.js";
import { Lines } from "./lines.js";
import { NestedColumn } from "./nested.js";
import { Pages } from "./pages.js";
import { ENCRYPTED_MAGIC, type Field, type Footer, footerOf, isFlat, leafFieldsOf, MAGIC } from "./schema.js";
import { typeOf } from "./types.js";

/** What follows the magic is the first field of a page's header or of the footer. */
const THRIFT_START = "\x15";

export const PARQUET: RecordingFormat = {
  id: "parquet",
  title: "a Parquet file",
  partTitle: "table",
  claims(head, file) {
    const magic = head.toString("latin1", 0, MAGIC.length);
    if (magic !== MAGIC && magic !== ENCRYPTED_MAGIC) return false;
    if (head.toString("latin1", 0, MAGIC.length + 1) === MAGIC + THRIFT_START) return true;
    // A text may begin and end so too, but it has no zero where the footer's length ends.
    return file.size > 8 && file.read(file.size - 5, 5).toString("latin1") === `\0${magic}`;
  },
  open(file, context) {
    const table = new Table(file, context, footerOf(file, context));
    const part: Part = { reading: AS_TABLE, read: (isWanted) => table.read(isWanted) };
    return { list: () => Promise.resolve([""]), find: (name) => Promise.resolve(name === "" ? part : undefined) };
  },
};

class Table {
  private readonly inflater = new Inflater();
  private readonly names: string[];

  constructor(
    private readonly file: RecordedFile,
    private readonly context: RecordingContext,
    private readonly footer: Footer,
  ) {
    this.names = footer.columns.map(({ element: { name } }, index) => (name.trim() ? name : `col${index + 1}`));
  }

  async *read(isWanted: (name: string) => boolean): AsyncGenerator<Decoded> {
    if (this.names.length === 0) return;
    const wanted = decoding(this.file, "its schema", () => this.choose(isWanted));
    yield Buffer.from(headerOf(this.names));
    for (const number of this.footer.groups.keys())
      for (const lines of this.linesOf(number, wanted)) {
        yield lines;
        await nextTurn();
      }
  }

  /** The time is found later, from the text, so whatever could be it is wanted too. */
  private choose(isWanted: (name: string) => boolean): number[] {
    const { columns } = this.footer;
    const sortOf = (field: Field) => (isFlat(field) ? typeOf(field.element).sort : undefined);
    const named = timeByName(this.names, undefined);
    const hasDate = columns.some((field) => sortOf(field) === "date");
    return columns.flatMap((field, index) => {
      const sort = sortOf(field);
      const mayBeTime = named ? named.includes(index) : index === 0 || (hasDate ? sort === "text" : sort !== undefined);
      return mayBeTime || sort === "date" || isWanted(field.element.name) ? index : [];
    });
  }

  private *linesOf(number: number, wanted: readonly number[]): Generator<Buffer> {
    const { context, file, footer, inflater } = this;
    const { chunks, rows } = footer.groups[number];
    const group = `row group ${grouped(number + 1)}`;
    let held = 0;
    const reserve = (bytes: number) => {
      checkSize(file, group, (held += bytes), context);
    };
    const shared = { arena: context.arena, file, inflater, reserve };
    const open = wanted.map((index) => {
      const place = `the column ${quoted(this.names[index])} of ${group}`;
      return { index, place, column: decoding(file, place, () => openColumn(shared, footer.columns[index], chunks)) };
    });
    try {
      yield* new Lines(file, context, open, this.names.length).spell(rows, number === 0);
      for (const { column, place } of open) decoding(file, place, column.checkEnd.bind(column));
    } finally {
      for (const { column } of open) column.close();
    }
  }
}

function openColumn(context: ColumnContext, field: Field, chunks: readonly ColumnChunk[]): Column {
  const leaves = leafFieldsOf(field).map(
    (leaf) => new LeafColumn(context, new Pages(context, leaf, chunks[leaf.firstLeaf]), typeOf(leaf.element)),
  );
  return isFlat(field) ? leaves[0] : new NestedColumn(context, field, leaves);
}
