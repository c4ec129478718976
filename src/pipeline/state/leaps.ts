// A wild time makes all later rows late. While a port's newest time may be one, the state from before it is kept, and a
// run with another --max-jump goes back to that.
import { StateError } from "../../core/errors.js";
import { list } from "../../core/words.js";
import { type Bookmark, recognise } from "../../inputs/fingerprint.js";
import type { Engine } from "../engine.js";
import { WILD_STEPS } from "../report/lateness.js";
import type { StepContext } from "../step-context.js";
import type { SavedProgress } from "./format.js";
import type { StateFile } from "./state-file.js";

/** For each port, a time that may be wild, and how many rows had come in time by then. `before` is what this returned for the last save. */
export function leapsOf(
  { clock, drops, mapping, operator, shifts }: Engine,
  before: readonly (string | null)[],
): (string | null)[] {
  return operator.progress().map(({ newest, previous }, port) => {
    const time = newest.save();
    const ledger = operator.ledgers[port];
    const late = ledger.countOf("late");
    const inTime = ledger.read - late;
    const [leap, inTimeThen] = before[port]?.split(" ") ?? [];
    // More wild times do not bear out the first, while the rows between them are late.
    if (leap === time || inTime - Number(inTimeThen) <= late) return before[port];
    const source = clock.sources[mapping.ports[port].input];
    if (!previous?.finite || !source.first) return null;
    const span = previous.ticks - source.first.ticks * clock.factorOf(source) - shifts[port];
    const isFar = span !== 0n && newest.ticksSince(previous) * BigInt(ledger.read) > span * BigInt(WILD_STEPS);
    return isFar || drops.lateness[port]?.cause === "wild" ? `${time} ${inTime}` : null;
  });
}

/** To be called before any step is loaded. */
export async function goBackIfAsked(file: StateFile, contexts: readonly StepContext[]): Promise<void> {
  const earlier = file.changes.some((name) => name.startsWith("--max-jump")) ? file.beforeLeap() : undefined;
  if (!earlier) return;
  const missing = await missingFiles(contexts, earlier, file.progress());
  if (missing.length > 0) {
    throw new StateError(
      `with another --max-jump the run goes back to before the last leap in time, but what it has read since of ${list(missing)} is not among the inputs`,
      "Give the rotated files too, as a pattern like 'NAME.csv*' does, or leave --max-jump as it was.",
    );
  }
  file.goBackTo(earlier);
  contexts[0].diagnostics.note("going back to before the last leap in time, as --max-jump has changed");
}

async function missingFiles(
  contexts: readonly StepContext[],
  earlier: SavedProgress,
  now: SavedProgress,
): Promise<string[]> {
  const missing = [];
  for (const [step, { inputs }] of contexts.entries()) {
    for (const { index, locations } of inputs.filter(({ channel }) => !channel)) {
      const [old, all] = [earlier, now].map(
        ({ steps }) => steps.at(step)?.snapshot?.inputs[index].reader.bookmarks ?? [],
      );
      const found = (await recognise(locations, all)).map((resumption) => resumption?.bookmark);
      const isOld = (one: Bookmark) => old.some(({ position, tail }) => position === one.position && tail === one.tail);
      missing.push(...all.filter((one) => !isOld(one) && !found.includes(one)).map(({ file }) => file));
    }
  }
  return missing;
}
