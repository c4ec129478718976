import { fstatSync, statSync } from "node:fs";
import { STANDARD_STREAM } from "../../plan/inputs.js";
import type { Plan } from "../../plan/plan.js";

/** Whether some input is a pipe or a device, which need never end. */
export function mayBeEndless({ inputs }: Plan): boolean {
  const statusOf = (file: string) =>
    file === STANDARD_STREAM ? fstatSync(0) : statSync(file, { throwIfNoEntry: false });
  return inputs.some(({ files }) => files.some((file) => statusOf(file)?.isFile() === false));
}
