import { PortCountError, PortTypeError } from "../errors.js";
import { didYouMean } from "../words.js";
import { MOST_PORTS } from "./messages.js";

export const PortType = {
  NUMBER: "number",
  BOOLEAN: "boolean",
  VECTOR_NUMBER: "vector_number",
  VECTOR_BOOLEAN: "vector_boolean",
  ANY: "any",
} as const;
export type PortType = (typeof PortType)[keyof typeof PortType];

export const PORT_TYPES = Object.values(PortType);

export function parsePortType(given: unknown): PortType {
  const text = String(given);
  const type = PORT_TYPES.find((known) => known === given);
  if (type) return type;
  throw new PortTypeError(
    `there is no port type "${text}"`,
    `${didYouMean(text, PORT_TYPES)}The types are ${PORT_TYPES.join(", ")}.`,
  );
}

/** What an operator is called in a message, and how few ports it can have. */
export interface PortNeed {
  name: string;
  least: number;
}

export function checkPortCount({ name, least }: PortNeed, count: number): number {
  if (count > MOST_PORTS) throw new PortCountError(`${count} ports are too many: the limit is 1,024`);
  if (Number.isInteger(count) && count >= least) return count;
  throw new PortCountError(`a ${name} needs at least ${least} ${least === 1 ? "port" : "ports"}, not ${count}`);
}
