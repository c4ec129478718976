// How the records of the inputs become messages on ports.
import type { Findings } from "../../core/findings.js";
import type { PortType } from "../../core/messages/port-type.js";
import type { Problem } from "../../core/problem.js";
import type { Field } from "../../core/rows/fields.js";
import type { Schema } from "../../core/rows/schema.js";
import type { Plan } from "../../plan/plan.js";

export interface Port {
  /** `i2` or `c1`. */
  id: string;
  /** What the user may call it. */
  name: string;
  /** Other labels that an option may give for it. */
  aliases?: string[];
  isControl?: boolean;
  input: number;
  type: PortType;
  /** The message to expect, for the header of a port that has had none. */
  template: Projection;
  /** Whether all its messages will be like the template, as they are from a table. */
  isCertain: boolean;
}

/** The fields of a row that belong to one port, the time among them. */
export interface Projection {
  fields: Field[];
  timeCells: number[];
}

export interface Binding extends Projection {
  port: number;
  /** The row has a message for the port only if one of these cells is filled. With none listed, it always has. */
  presence: number[];
  /** Where a control's boolean is: a cell, or one element of the array in a cell. */
  control?: { cell: number; element?: number };
  problem?: Problem;
}

/** How the rows of one schema are shared out. */
export interface Bindings {
  /** In a tagged input, one for each port, of which the tag picks one. Otherwise all that the row may feed. */
  bindings: Binding[];
  tagCell?: number;
  /** Cells that must be empty, since they are for no port. */
  strays?: { cell: number; problem: Problem }[];
  problem?: Problem;
}

export const IGNORED_TAG = -1;
export const UNKNOWN_TAG = -2;

export interface PortMapping {
  way: "files" | "tagged" | "columns";
  ports: Port[];
  /** The names of the outputs that go with these ports. */
  outputs: string[];
  bind(schema: Schema): Bindings;
  /** A port, IGNORED_TAG or UNKNOWN_TAG. */
  portOfTag?(tag: string): number;
  /** Where ports have names, the first few tags that were none of them. */
  strayTags?: ReadonlySet<string>;
  /** Something about the mapping that the user may not expect. */
  warning?: string;
}

export interface MappingContext<Own = unknown> {
  plan: Plan<Own>;
  /** The first record of each input, or the header of a table. */
  samples: (Schema | undefined)[];
}

/** For an operator's `mapPorts`. */
export interface PortsContext<Own = unknown> extends MappingContext<Own> {
  findings: Findings;
}

/** A port before its messages are known. */
export type PortSpec = Omit<Port, "template" | "isCertain">;
