import { Diagnostics } from "../core/diagnostics.js";
import { BadRowError, StreamopError, UsageError } from "../core/errors.js";
import { makeThresholdsTiny, THRESHOLDS } from "../core/thresholds.js";
import { printable } from "../core/words.js";
import { codeOf, fileError } from "../io/failure.js";
import { planSteps } from "../pipeline/all-parts.js";
import { statsTables } from "../pipeline/report/stats.js";
import { Run } from "../pipeline/run.js";
import type { Plan } from "../plan/plan.js";
import { completionReply, PARTS_REQUEST, partsReply } from "./completion/reply.js";
import { COMPLETION_REQUEST, completionScript } from "./completion/scripts.js";
import type { Invocation } from "./full-parser.js";
import { INSPECT } from "./inspect/command.js";
import { inspect } from "./inspect/inspect.js";
import { optimiseLess } from "./optimiser.js";
import { parseArguments } from "./parser.js";
import { keepDebuggerClosed, listenForSignals } from "./signals.js";
import { directWriter } from "./standard-output.js";
import { screen, StandardError } from "./terminal.js";

export { THRESHOLDS };
export { servePartitions } from "../pipeline/partitions/worker.js";

const FAILED = 1;
const USAGE = 2;
const FINISHED_WITH_LOSSES = 3;

/** The one way out: every error becomes a message and an exit code here. */
export async function main(args: readonly string[]): Promise<never> {
  const standardError = new StandardError();
  const diagnostics = new Diagnostics(standardError);
  // The process is ended by hand, once standard error has taken its last line, since standard input may still be open.
  const exit = async (code: number) => {
    await standardError.flush();
    return process.exit(code);
  };
  keepDebuggerClosed();
  process.on("uncaughtException", (error) => void exit(report(error, diagnostics)));
  if (process.env.STREAMOP_TINY_THRESHOLDS) makeThresholdsTiny();
  THRESHOLDS.firstAddress = Number(process.env.STREAMOP_FIRST_ADDRESS) || 0;
  try {
    const invocation = (await replyToShell(args)) ?? parseArguments(args);
    if (invocation.kind === "text") await print(invocation.text);
    else if (invocation.kind === "completion") await print(completionScript(invocation.shell));
    else if (invocation.steps[0].command === INSPECT) await print(await inspect(invocation.steps[0], standardError));
    else return await exit(await runChain(await planSteps(invocation.steps), standardError));
    return await exit(0);
  } catch (error) {
    return exit(report(error, diagnostics));
  }
}

async function replyToShell([request, ...args]: readonly string[]): Promise<Invocation | undefined> {
  if (request === COMPLETION_REQUEST) return { kind: "text", text: await completionReply(args) };
  return request === PARTS_REQUEST ? { kind: "text", text: await partsReply(args[0]) } : undefined;
}

async function runChain(plans: Plan[], standardError: StandardError): Promise<number> {
  const { STREAMOP_CHECKPOINT_MS: interval } = process.env;
  const run = new Run(plans, {
    reporter: standardError,
    isUnattended: !standardError.isTerminal,
    writeStandard: directWriter(),
    screen,
    checkpointInterval: interval === undefined ? undefined : Number(interval),
    showStatus: standardError.isTerminal ? standardError.showStatus : undefined,
  });
  const signalCode = listenForSignals(run);
  optimiseLess(run);
  try {
    const { failures, isAbandoned, stats, summary } = await run.execute();
    if (plans[0].options.stats) standardError.print(statsTables(plans, stats));
    for (const { cause, fix } of failures) run.diagnostics.fail(cause, fix);
    // The terminal has echoed ^C on this line.
    if (summary && !plans[0].options.stats && !isAbandoned)
      standardError.print(`${signalCode() ? "\r\x1b[Kstreamop: interrupted;" : "streamop:"} ${summary}\n`);
    return signalCode() ?? (failures.length > 0 ? FINISHED_WITH_LOSSES : 0);
  } catch (error) {
    const code = report(error, run.diagnostics);
    // Ctrl-C ends the readers of a pipeline too.
    return ["ENXIO", "EPIPE"].includes(codeOf(error) ?? "") ? (signalCode() ?? code) : code;
  }
}

/** Returns the exit code. */
function report(error: unknown, diagnostics: Diagnostics): number {
  if (error instanceof BadRowError) diagnostics.fail(error.message, printable(error.text), error.fix);
  else if (error instanceof StreamopError) diagnostics.fail(error.message, error.fix);
  else
    diagnostics.fail(
      `unexpected error: ${error instanceof Error ? error.message : String(error)}`,
      process.env.STREAMOP_DEBUG && (error as Error).stack,
    );
  return error instanceof UsageError ? USAGE : FAILED;
}

async function print(text: string): Promise<void> {
  const error = await new Promise((resolve) => process.stdout.on("error", resolve).write(text, resolve));
  if (error && codeOf(error) !== "EPIPE") throw fileError("write standard output", error);
}
