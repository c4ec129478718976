// What an operator says of its outputs, so that one writer can serve all operators.
import type { PortType } from "../core/messages/port-type.js";
import type { Schema } from "../core/rows/schema.js";
import type { PortMapper } from "../inputs/ports/mapper.js";
import type { Projection } from "../inputs/ports/mapping.js";

/** The messages of one output. */
export interface OutputPort {
  /** The input that they come from, and what has been added to their times. */
  input: number;
  shift: bigint;
  hasDrift?: boolean;
  type: PortType;
  /** The message to expect, for the header of an output that has had none, and whether all will be like it. */
  template: Projection;
  isCertain: boolean;
  /** Which fields of a row are its message. */
  projectionOf(schema: Schema): Projection;
  /** Whether a message's own time is its result's, may be, must be written anew in any case, or has been already. */
  time: "same" | "matched" | "respelt" | "final";
}

export interface OutputDescription {
  /** Those that are known before the first row. */
  names: string[];
  /** One for each name, or with `isShared` a single one for all. */
  ports: OutputPort[];
  isShared?: boolean;
  /** More outputs may be named as the run goes. */
  isOpenEnded?: boolean;
  /** How all outputs are set out in one stream. */
  layout: "wide" | "tagged" | "plain";
  /** Whose time a result has: its first message's, that of some message, or a computed one. */
  times: "first" | "any" | "computed";
  /** For each input, whether a time can be copied from it as it is spelt. By default, if it reads like the lead's. */
  keepsSpelling?: boolean[];
  sourceTimes?: boolean;
  /** The time's field holds something else than the row's time, so nothing is known of how to read it. */
  altersTime?: boolean;
}

/** Whether its times are no longer those that its cells spell. */
export function isMoved({ hasDrift = false, shift }: OutputPort): boolean {
  return shift !== 0n || hasDrift;
}

/** The messages of an input port, as they came. */
export function outputPortOf(mapper: PortMapper, shifts: readonly bigint[], port: number): OutputPort {
  const { input, isCertain, template, type } = mapper.mapping.ports[port];
  const projectionOf = (schema: Schema) => mapper.projectionOf(port, schema);
  const hasDrift = mapper.plan.inputs[input].drift !== undefined;
  return { input, shift: shifts[port], hasDrift, type, template, isCertain, projectionOf, time: "same" };
}
