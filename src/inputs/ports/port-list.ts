// How many ports there are, and their names and types.
import { UsageError } from "../../core/errors.js";
import { checkPortCount, PortType } from "../../core/messages/port-type.js";
import type { Plan } from "../../plan/plan.js";

export interface PortList {
  count: number;
  /** Of the outputs. */
  names: string[];
  /** Of the data ports. */
  types: PortType[];
}

const ONE_FEEDS_SEVERAL =
  "If its records are tagged for several ports, or it has fields i1, i2 and so on, give their names or number with --ports.";

/** `found` is a count that the inputs give, with the words for where it comes from. */
export function portListOf(
  { command, options }: Plan,
  found: [number, string] | undefined,
  isEmpty: boolean,
): PortList {
  const operator = command === "join" ? command : "demux";
  const { ports, types = [PortType.ANY] } = options;
  const counts: [number, string][] = found ? [found] : [];
  if (ports !== undefined) counts.push([typeof ports === "number" ? ports : ports.length, "--ports gives"]);
  if (types.length > 1) {
    if (operator === "demux")
      throw new UsageError("demux has one data port, so --types takes one type", "Controls are always boolean.");
    counts.push([types.length, "--types gives"]);
  }
  if (counts.length === 0 && !isEmpty) {
    throw new UsageError(
      "cannot tell how many ports there are",
      operator === "join"
        ? `${options.every && options.portField === undefined ? "To resample it as one stream, give --ports 1" : "Give two or more inputs"}. ${ONE_FEEDS_SEVERAL}`
        : "Give --ports N for controls within the input, or use --control, --route or --split-by.",
    );
  }
  const [count, source] = counts.at(0) ?? [operator === "join" ? 2 : 1, ""];
  const isResampledAlone = options.every !== undefined && count === 1;
  if (!isResampledAlone) checkPortCount(operator, count);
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

/** The ports of an operator whose one input feeds them all. */
export function portsOfOneInput(plan: Plan, { names, types }: PortList) {
  if (plan.command === "join")
    return names.map((name, index) => ({ id: `i${index + 1}`, name, input: 0, type: types[index] }));
  const controls = names.map((_, index) => ({
    id: `c${index + 1}`,
    name: `c${index + 1}`,
    input: 0,
    type: PortType.BOOLEAN,
  }));
  return [{ id: "i1", name: "i1", input: 0, type: types[0] }, ...controls];
}
