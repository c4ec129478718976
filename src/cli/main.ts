import { isatty } from "node:tty";
import { UsageError } from "../errors.js";
import { inspect } from "../inspect/inspect.js";
import { codeOf, fileError } from "../io/failure.js";
import { makePlan } from "../plan/plan.js";
import { Console } from "../report/console.js";
import { memory, requireKernel } from "../rows/kernel.js";
import { run } from "../run/run.js";
import { completionScript } from "./completion.js";
import { parseArguments } from "./parser.js";
import { makeThresholdsTiny } from "../thresholds.js";

const FAILED = 1;
const USAGE = 2;

/** The one way out: every error becomes a message and an exit code here. */
export async function main(args: readonly string[]): Promise<never> {
  let console = new Console(isatty(2), false);
  const fail = (error: unknown) => {
    console.report(error);
    return error instanceof UsageError ? USAGE : FAILED;
  };
  // Sockets and watchers may still be open, so the process is ended by hand, once standard error has taken its last line.
  const exit = async (code: number) => {
    await console.flush();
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
      console = new Console(console.isTerminal, plan.options.quiet);
      console.begin(plan);
      if (plan.command !== "inspect") return await exit(await run(plan, console));
      await print(await inspect(plan, console));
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
