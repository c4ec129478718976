import { mapFiles } from "../../inputs/ports/files.js";
import { orderRulesOf, rangeOf } from "../../inputs/ports/port-options.js";
import { OutputPorts } from "../../outputs/output-ports.js";
import { pick } from "../../plan/declare.js";
import { COMMON, OPTIONAL } from "../../plan/options.js";
import type { OperatorOf } from "../definition.js";
import { MergeOperator } from "./merge.js";
import { describeMerge } from "./times.js";

export const MERGE_OPTIONS = { ...COMMON, ...pick(OPTIONAL, "idleTimeout", "maxWait") };

export const MERGE: OperatorOf<"merge", typeof MERGE_OPTIONS> = {
  name: "merge",
  usage: "[[NAME=]FILE ...]",
  summary: "put the rows of several streams into one, by time",
  description:
    "Writes every row of every input, tagged with its input's name, by time and at equal times in the order of the inputs. " +
    "Times get the name, and where they differ the unit, of the first input's. It is the inverse of demux.",
  sample: {
    files: { "api.csv": ["time,event", "1,request", "3,reply"], "db.csv": ["time,event", "2,query"] },
    commandLine: "streamop merge api.csv db.csv",
    output: ["port,time,event", "api,1,request", "db,2,query", "api,3,reply"],
  },
  examples: [
    ["The logs of two services as one", "streamop merge api.ndjson db.ndjson"],
    ["Put back together what was split", "streamop merge devices/*.csv -o all.csv"],
  ],
  options: MERGE_OPTIONS,
  awaitsPorts: ({ inputs }) => inputs.length > 1,
  warmUpOf: () => "onward",
  takesAllParts: true,
  namesInputs: () => true,
  mapPorts: (context) => mapFiles(context, { name: "merge", least: 1 }),

  create(context) {
    const { clock, listener, plan, store } = context;
    const order = orderRulesOf(context, clock, "keep");
    const outputs = new OutputPorts(context, describeMerge(context));
    return {
      operator: new MergeOperator(store.arena, order, rangeOf(plan, clock), listener),
      outputs,
      order,
      keyUse: outputs.keyUse,
      checksFor: (port, schema) => outputs.checksFor(port, schema),
    };
  },
};
