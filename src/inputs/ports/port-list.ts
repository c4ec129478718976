// How many ports there are, and their names and types.
import { UsageError } from "../../core/errors.js";
import { checkPortCount, type PortNeed, PortType } from "../../core/messages/port-type.js";
import type { Plan } from "../../plan/plan.js";

export interface PortList {
  count: number;
  /** Of the outputs. */
  names: string[];
  /** Of the data ports. */
  types: PortType[];
}

/** A count that the inputs give, with the words for where it comes from. */
export type FoundCount = [number, string] | undefined;

/** `unknown` gives the count, or throws, if neither the inputs nor the options tell. */
export function portListOf({ options }: Plan, need: PortNeed, found: FoundCount, unknown = () => need.least): PortList {
  const { ports, types = [PortType.ANY] } = options;
  const counts: [number, string][] = found ? [found] : [];
  if (ports !== undefined) counts.push([countOf(ports), "--ports gives"]);
  if (types.length > 1) counts.push([types.length, "--types gives"]);
  const [count, source] = counts.at(0) ?? [unknown(), ""];
  checkPortCount(need, count);
  const rival = counts.find(([other]) => other !== count);
  if (rival)
    throw new UsageError(
      `${rival[1]} ${rival[0]} ports, but ${source} ${count}`,
      "Make them agree, or leave the option out.",
    );
  return {
    count,
    names: Array.isArray(ports) ? ports : Array.from({ length: count }, (_, index) => `o${index + 1}`),
    types: types.length > 1 ? types : new Array<PortType>(count).fill(types[0]),
  };
}

export function countOf(ports: number | readonly string[]): number {
  return typeof ports === "number" ? ports : ports.length;
}

export function unknownPortCount(fix: string): never {
  throw new UsageError("cannot tell how many ports there are", fix);
}
