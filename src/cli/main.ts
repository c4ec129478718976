import { isatty } from "node:tty";
import { Diagnostics } from "../core/diagnostics.js";
import { UsageError } from "../core/errors.js";
import { memory, requireKernel } from "../core/rows/arena.js";
import { makeThresholdsTiny } from "../core/thresholds.js";
import { codeOf, fileError } from "../io/failure.js";
import { run } from "../pipeline/run.js";
import { makePlan } from "../plan/plan.js";
import { completionScript } from "./completion.js";
import { inspect } from "./inspect/inspect.js";
import { parseArguments } from "./parser.js";

const FAILED = 1;
const USAGE = 2;

/** The one way out: every error becomes a message and an exit code here. */
export async function main(args: readonly string[]): Promise<never> {
  let diagnostics = new Diagnostics(isatty(2), false);
  const fail = (error: unknown) => {
    diagnostics.report(error);
    return error instanceof UsageError ? USAGE : FAILED;
  };
  // Sockets and watchers may still be open, so the process is ended by hand, once standard error has taken its last line.
  const exit = async (code: number) => {
    await diagnostics.flush();
    return process.exit(code);
  };
  process.on("uncaughtException", (error) => void exit(fail(error)));
  if (process.env.STREAMOP_TINY_THRESHOLDS) makeThresholdsTiny();
  if (process.env.STREAMOP_FIRST_ADDRESS) memory.skipTo(Number(process.env.STREAMOP_FIRST_ADDRESS) || 0);
  try {
    const request = parseArguments(args);
    if (request.kind === "text") await print(request.text);
    else if (request.kind === "completion") await print(completionScript(request.shell));
    else {
      const plan = makePlan(request.command, request.files, request.raw);
      requireKernel();
      diagnostics = new Diagnostics(diagnostics.isTerminal, plan.options.quiet);
      diagnostics.begin(plan);
      if (plan.command !== "inspect") return await exit(await run(plan, diagnostics));
      await print(await inspect(plan, diagnostics));
    }
    return await exit(0);
  } catch (error) {
    return exit(fail(error));
  }
}

async function print(text: string): Promise<void> {
  const error = await new Promise((resolve) => process.stdout.on("error", resolve).write(text, resolve));
  if (error && codeOf(error) !== "EPIPE") throw fileError("write standard output", error);
}
