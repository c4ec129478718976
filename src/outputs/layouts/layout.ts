import type { Schema } from "../../core/rows/schema.js";
import type { Token } from "../../formats/text/program.js";
import type { Projection } from "../../inputs/ports/mapping.js";
import type { Columns } from "../columns.js";

/** One output port, as a layout sees it. */
export interface Source {
  name: string;
  inputName: string;
  columns: Columns;
  /** Whether its time is written from the stamp, in one field, and not from the row. */
  isStamped: boolean;
  /** Whether its record ends in the time that the message came with, where that record is its own. */
  hasSourceTime?: boolean;
}

/** A row as a message of its port. */
export interface Content extends Projection {
  schema: Schema;
}

/** How the messages of some ports are set out in one stream. */
export interface Layout {
  /** The names of a table's columns. */
  header(): string[];
  /** What is written for one port's message. Only a wide layout writes anything for a port that has none. */
  tokens(source: Source, content: Content | undefined): Token[];
}
