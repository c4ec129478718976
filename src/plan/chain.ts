// Several steps, each of which reads what the one before it writes.
import { refuseFirst } from "../core/errors.js";
import { STANDARD_STREAM } from "../io/location.js";
import type { OptionTable } from "./declare.js";
import { controlFilesOf, isStandardStream } from "./inputs.js";
import { COMMON } from "./options.js";
import { makePlan, type Plan, type StepRequest } from "./plan.js";

/** A plan for each step. */
export function planChain(requests: readonly StepRequest[]): Plan[] {
  const wholeChain = Object.keys(COMMON).filter((name) => (COMMON as OptionTable)[name].wholeChain);
  const given = wholeChain.map((name) => [name, requests.flatMap(({ raw }) => raw[name] ?? [])] as const);
  const shared = Object.fromEntries(given.filter(([, texts]) => texts.length > 0));
  const plans = requests.map((request, step) =>
    makePlan({
      ...request,
      files: step > 0 ? withChainedInput(request) : request.files,
      raw: { ...request.raw, ...shared },
    }),
  );
  plans.slice(0, -1).forEach(checkWritesOnlyOnward);
  plans.slice(1).forEach(checkChainedInput);
  return plans;
}

/** It comes first, unless a `-` says where. */
function withChainedInput({ command, files, raw }: StepRequest): readonly string[] {
  const isPlaced = [...files, ...controlFilesOf(command, raw)].some(isStandardStream);
  return isPlaced ? files : [STANDARD_STREAM, ...files];
}

function checkWritesOnlyOnward({ command, options: { outDir, output, outputFormat, spreadsheet } }: Plan): void {
  const flag = outDir !== undefined ? "--out-dir" : spreadsheet ? "--spreadsheet" : "-o";
  refuseFirst([
    [command.draws, `${command.name} hands nothing on, so it can only end a chain`, "Make it the last step."],
    [
      flag !== "-o" || output.length > 1 || !output.every(isStandardStream),
      `${flag} cannot go with ${command.name} here, as only the last step of a chain writes`,
      "Move it to the last step. -o PORT=- hands one port on.",
    ],
    [
      outputFormat === "parquet",
      `${command.name} cannot hand on Parquet, which is written only once all its rows are known`,
      "Move --output-format parquet to the last step.",
    ],
  ]);
}

function checkChainedInput({ inputs }: Plan): void {
  refuseFirst([
    [
      inputs.some(({ files }) => files.length > 1 && files.includes(STANDARD_STREAM)),
      "what a step hands on cannot share its NAME= with a file",
      "Give the file another name.",
    ],
  ]);
}
