// One input, in which fields that are named after the ports feed them.
import { UsageError } from "../../core/errors.js";
import { type Field, leavesOf, NO_CELL } from "../../core/rows/fields.js";
import type { Schema } from "../../core/rows/schema.js";
import { list } from "../../core/words.js";
import type { Bindings, MappingContext, PortMapping, PortSpec } from "./mapping.js";
import type { FoundCount } from "./port-list.js";
import { guessedProjection, namesOf } from "./projection.js";

/** A field that is named after a port, with the port's number. */
export type PortField = [number, Field];

export interface ColumnRules {
  ports: PortSpec[];
  outputs: string[];
  bind: (schema: Schema) => Bindings;
  /** Whether a table must have a column for this port. */
  needsColumn: (port: number) => boolean;
  /** The start of a sentence on what else the user may have meant. */
  otherWays: string;
}

export function mapColumns({ samples: [sample] }: MappingContext, rules: ColumnRules): PortMapping {
  const { bind, outputs } = rules;
  const isCertain = sample?.isFixed === true;
  const bindings = sample ? bind(sample).bindings : [];
  const ports = rules.ports.map((port, index) => {
    const binding = bindings.find((candidate) => candidate.port === index);
    if (isCertain && !binding && rules.needsColumn(index)) {
      throw new UsageError(
        `${sample.spec.file} has neither a port field nor a column ${port.id}`,
        `${rules.otherWays} --port-field if a field holds the port. Its fields are: ${list(namesOf(sample))}.`,
      );
    }
    return { ...port, template: binding ?? guessedProjection(sample, ["value"]), isCertain };
  });
  return { way: "columns", ports, outputs, bind };
}

/** `pattern` captures a port's number. A field may also have one of the ports' `names`. */
export function portFieldsOf(schema: Schema, pattern: RegExp, names: readonly string[] = []): PortField[] {
  return schema.fields.flatMap((field): PortField[] => {
    const number = names.indexOf(field.name) + 1 || Number(pattern.exec(field.name)?.[1]);
    return number > 0 ? [[number, field]] : [];
  });
}

/** A header has all its ports, but a first record need not. */
export function countInHeader(sample: Schema | undefined, portFields: (schema: Schema) => PortField[]): FoundCount {
  const highest = sample?.isFixed ? Math.max(0, ...portFields(sample).map(([number]) => number)) : 0;
  return highest > 0 ? [highest, "the header gives"] : undefined;
}

export function cellsOf(fields: readonly Field[]): number[] {
  return leavesOf(fields).flatMap(({ cell }) => (cell === NO_CELL ? [] : [cell]));
}

export function straysOf(portFields: PortField[], count: number): Bindings["strays"] {
  return portFields
    .filter(([number]) => number > count)
    .flatMap(([, field]) => {
      const problem = { cause: `there is no port ${field.name}`, fix: `There are ${count}; --ports sets the number.` };
      return cellsOf([field]).map((cell) => ({ cell, problem }));
    });
}
