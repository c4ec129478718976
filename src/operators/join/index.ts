import { type OutputDescription, outputPortOf } from "../../outputs/description.js";
import { type KeyUse, OutputPorts } from "../../outputs/output-ports.js";
import { alignmentOf } from "../align/alignment.js";
import { reviewMatching, tallyOf } from "../align/diagnosis.js";
import { endChecksOf } from "../align/ends.js";
import type { Alignment } from "../align/matcher.js";
import type { Side } from "../align/pair.js";
import type { OperatorContext, OperatorOf } from "../definition.js";
import { explainJoinDrop, explainSeries, warnOfEmptyPorts } from "./advice.js";
import { interpolationOf } from "./interpolation/rows.js";
import { isMatchedDuring } from "./intervals.js";
import { followsLead, JoinOperator } from "./join.js";
import { checkJoin, JOIN_OPTIONS, joinMatchingOf, type JoinValues } from "./options.js";
import { mapJoinPorts } from "./ports.js";

export const JOIN: OperatorOf<"join", typeof JOIN_OPTIONS> = {
  name: "join",
  usage: "[[NAME=]FILE ...]",
  summary: "line streams up by time",
  description:
    "Writes a record for each time that all inputs have. The first input is the lead. Files with the same NAME= are " +
    "one input, and no FILE, or -, is standard input. Memory stays flat while the inputs are in order of time.",
  sample: {
    files: { "temp.csv": ["time,temp", "1,20.5", "2,20.7", "3,21.0"], "rpm.csv": ["time,rpm", "1,900", "3,3100"] },
    commandLine: "streamop join temp.csv rpm.csv",
    output: ["time,temp,rpm", "1,20.5,900", "3,21.0,3100"],
  },
  examples: [
    ["Two logs on one clock", "streamop join imu.csv env.csv"],
    ["For each frame, the nearest sample within 5 ms", "streamop join camera.csv imu.csv --tolerance 5ms"],
    ["For each trade, the latest quote", "streamop join trades.csv quotes.csv --match backward --by ticker"],
    ["All inputs resampled to one row a second", "streamop join a.csv b.ndjson --every 1s -o grid.csv"],
  ],
  options: JOIN_OPTIONS,
  check: checkJoin,
  awaitsPorts: () => true,
  warmUpOf: ({ options }) => (options.every ? "afresh" : "onward"),
  namesInputs: ({ inputs }) => inputs.length > 1,
  stepOf: ({ options }) => options.every,
  holdsIntervals: isMatchedDuring,
  mapPorts: mapJoinPorts,

  create(context) {
    const alignment = alignmentOf(context, joinMatchingOf(context.plan));
    const { check, interpolation } = interpolationOf(context, alignment);
    const operator = new JoinOperator(context.store.arena, alignment, context.listener, interpolation);
    const outputs = new OutputPorts(context, describeJoin(context, alignment));
    return {
      operator,
      outputs,
      order: alignment.ports,
      keyUse: keyUseOf(context, alignment, outputs.keyUse),
      tally: tallyOf(operator),
      checksFor: (port, schema) => [...endChecksOf(alignment.ports[port]), ...outputs.checksFor(port, schema)],
      explainDrop: (port, reason) => explainJoinDrop(context, alignment, port, reason),
      review(outcome) {
        check.review();
        warnOfEmptyPorts(context, alignment, outcome);
        const explain = (sides: readonly (Side | undefined)[]) => explainSeries(context, sides);
        return reviewMatching({ context, aligner: operator, matchesControls: false, explain }, outcome);
      },
    };
  },
};

/** A name in `--interpolate` may mean all within an object, or all of a port. */
function keyUseOf({ plan, ports }: OperatorContext<JoinValues>, alignment: Alignment, forWriting: KeyUse): KeyUse {
  const names = plan.options.interpolate.flatMap((request) => request.names);
  if (names.length === 0) return forWriting;
  const neededOf = (port: number) => {
    const needed = forWriting.neededOf(port);
    if (alignment.ports[port].match !== "linear" || needed === "picked") return needed;
    return names.includes(ports[port].name) ? "picked" : "inner";
  };
  return { neededOf, takesUnions: false };
}

function describeJoin({ mapper, plan, shifts }: OperatorContext<JoinValues>, alignment: Alignment): OutputDescription {
  const { outputs, way } = mapper.mapping;
  return {
    names: outputs,
    ports: alignment.ports.map(({ match }, port) => ({
      ...outputPortOf(mapper, shifts, port),
      time: match === "exact" ? "same" : "matched",
    })),
    layout: plan.options.layout ?? (way === "tagged" ? "tagged" : "wide"),
    times: followsLead(alignment) ? "first" : alignment.every ? "computed" : "any",
    sourceTimes: plan.options.sourceTimes,
  };
}
