import { isTerminal } from "../io/terminal.js";
import type { Run } from "../pipeline/run.js";

const SIGNAL_CODES = { SIGINT: 130, SIGTERM: 143 };

/** Unless it is heard, this signal has Node listen for a debugger. Tools that rotate logs send it. */
export function keepDebuggerClosed(): void {
  process.on("SIGUSR1", () => undefined);
}

/** The first signal asks for a clean end, and the second ends the process at once. Returns the way to its exit code. */
export function listenForSignals(run: Run): () => number | undefined {
  let first: number | undefined;
  const end = (code: number) => {
    first = code;
    run.interrupt();
  };
  for (const [signal, code] of Object.entries(SIGNAL_CODES)) {
    process.on(signal, () => {
      if (first) process.exit(code);
      end(code);
    });
  }
  // Node forgets that nohup has had the signal ignored. Once the terminal is closed, it no longer shows as one.
  const hasTerminal = [0, 1, 2].some(isTerminal);
  const hangUp = () => {
    if (run.isLasting) {
      if (hasTerminal && !first) end(SIGNAL_CODES.SIGTERM);
      return;
    }
    // The signal ends the process without the event below.
    run.abandon();
    process.off("SIGHUP", hangUp).kill(process.pid, "SIGHUP");
  };
  process.on("SIGHUP", hangUp).on("exit", () => {
    run.abandon();
  });
  return () => first;
}
