import type { Schema } from "../../core/rows/schema.js";
import type { Member, Slot } from "../../formats/sink.js";
import type { Projection } from "../../inputs/ports/mapping.js";
import type { Columns } from "../columns.js";

/** A second stamp, which ends a record: the time that the message came with. */
export const SOURCE_STAMP = -4;

/** One output, as a layout sees it. */
export interface LayoutPort {
  name: string;
  inputName: string;
  /** Those of `--by`. In a wide record only the lead writes them. */
  keyFields: string[];
  columns: Columns;
  /** Whether its time is written from the stamp, in one field, and not from the row. */
  isStamped: boolean;
  hasSourceTime: boolean;
}

/** A row as a message of its output. */
export interface Content extends Projection {
  schema: Schema;
}

/** How the messages of some outputs are set out in one stream, as flat records or as nested ones. */
export interface Layout {
  /** Whether the messages of one result share a record. Only then is anything written for an output that has none. */
  isWide: boolean;
  header(): string[];
  cells(port: LayoutPort, content: Content | undefined): Slot[];
  members(port: LayoutPort, content: Content | undefined): Member[];
}
