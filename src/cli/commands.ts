import { appliesTo, type Command, type Declaration } from "../plan/declare.js";
import { type OptionName, OPTIONS } from "../plan/options.js";

export interface CommandText {
  usage: string;
  summary: string;
  description: string;
  /** What each does, and its command line. */
  examples: [string, string][];
}

export const SUMMARY = "line up and route timestamped CSV and NDJSON streams";

export const COMMANDS: Record<Command, CommandText> = {
  join: {
    usage: "[[NAME=]FILE ...]",
    summary: "line streams up by time",
    description:
      "Writes a record for each time that all inputs have. The first input is the lead. Files with the same NAME= are " +
      "one input, and no FILE, or -, is standard input. Memory stays flat while the inputs are in order of time.",
    examples: [
      ["Two logs on one clock", "streamop join imu.csv env.csv"],
      ["For each frame, the nearest sample within 5 ms", "streamop join camera.csv imu.csv --tolerance 5ms"],
      ["For each trade, the latest quote", "streamop join trades.csv quotes.csv --match backward --by ticker"],
      ["All inputs resampled to one row a second", "streamop join a.csv b.ndjson --every 1s -o grid.csv"],
    ],
  },
  demux: {
    usage: "[[NAME=]FILE]",
    summary: "route a stream by boolean controls, expressions or a field",
    description:
      "Sends each data message to every output whose control is true at its time. No FILE, or -, is standard input. " +
      "Memory stays flat while the data and its controls keep pace.",
    examples: [
      ["Messages tagged i1, c1, c2 and c3", "cat messages.ndjson | streamop demux --ports 3"],
      ["By flags that change now and then", "streamop demux imu.csv --control mode.csv --hold --out-dir parts"],
      ["By an expression", "streamop demux log.csv --route 'hot=temp > 30' --otherwise rest"],
      ["One file for each device", "streamop demux log.ndjson --split-by id --out-dir devices"],
    ],
  },
  inspect: {
    usage: "[[NAME=]FILE ...]",
    summary: "show what logs hold, on one timeline, and how to join them",
    description: "Reads each input to its end, in bounded memory, and suggests the join that suits them.",
    examples: [
      ["Before joining unknown logs", "streamop inspect *.csv"],
      ["For a script", "streamop inspect --json imu.csv | jq '.inputs[0].rows'"],
    ],
  },
};

export const COMMAND_NAMES = Object.keys(COMMANDS) as Command[];

export const VALUE_NOTES =
  "An [INPUT=] option holds for all inputs, or for the one named by its name or port (i2), and can be repeated. " +
  "A DURATION is like 20ms (ns, us, ms, s, m, h, d, w), or a bare number in the lead's own unit.";

export function declarationsOf(command: Command): [OptionName, Declaration][] {
  return (Object.entries(OPTIONS) as [OptionName, Declaration][]).filter(([, declaration]) =>
    appliesTo(declaration, command),
  );
}

/** The help of an option, with its values and its other name. */
export function helpOf({ alias, help, read }: Declaration): string {
  return [read?.choices ? `${read.choices.join(" | ")}: ${help}` : help, alias && `(also ${alias})`]
    .filter(Boolean)
    .join(" ");
}
