import { isatty } from "node:tty";
import { MOST_BATCH_BYTES } from "../decode/scanner.js";
import { UsageError } from "../errors.js";
import { nextTurn } from "../io/bell.js";
import type { InputPlan, Plan } from "../plan/plan.js";
import { Intake } from "../read/intake.js";
import type { Profile } from "../read/probe.js";
import { Reader } from "../read/reader.js";
import { SORT_BYTES, Sorter } from "../read/sorter.js";
import { timeSourceOf, timingOf } from "../read/times.js";
import type { Advice } from "../report/advice.js";
import { type Console, painterFor } from "../report/console.js";
import { InputAccounts } from "../report/input-accounts.js";
import { RowStore } from "../rows/store.js";
import { checkApplicability } from "../run/applicability.js";
import { settleInputs } from "../run/opening.js";
import { Session } from "../run/session.js";
import { Clock } from "../time/clock.js";
import { Zone } from "../time/zone.js";
import { printable } from "../words.js";
import { findingsOf } from "./findings.js";
import { closing, describe, timeline } from "./page.js";
import { suggest } from "./suggest.js";
import { Tally } from "./tally.js";

/** Reads every input to its end, and returns the report. */
export async function inspect(plan: Plan, console: Console): Promise<string> {
  const session = new Session(plan, console);
  session.noteIfTyping();
  await settleInputs(session);
  const profiles = session.inputs.map(({ profile }) => profile as Profile);
  checkApplicability(
    plan,
    profiles,
    plan.inputs.map((input, index) => timeSourceOf(input, profiles[index])),
  );
  const { clock, inputs, needed } = commonClock(plan, profiles);
  const sources = inputs.map((input, index) => timeSourceOf(input, profiles[index]));
  const clocks = sources.map((source) => clock ?? new Clock([source]));
  const store = new RowStore();
  const reporting = {
    console,
    shapes: store.shapes,
    rejects: undefined,
    skipsBadRows: plan.inputs[0].read.skipsBadRows,
  };
  const tallies = profiles.map(({ sample }, index) => {
    const tally = new Tally(store.shapes, inputs[index].read);
    if (sample) tally.noteFields(store.shapes.add(sample));
    return tally;
  });
  const readers = session.inputs.map((input, index) => {
    const timing = timingOf(inputs[index], profiles[index], clocks[index], 0n);
    const sorter = profiles[index].newestFirst ? new Sorter(store, SORT_BYTES / inputs.length) : undefined;
    const intake = new Intake(store.shapes, new InputAccounts(input.plan, reporting), tallies[index], timing, sorter);
    return new Reader(input, intake, store, { pauses: false, keepsMarks: false });
  });
  await readAll(session, readers, tallies, store);

  const findings = readers.map((reader, index) => findingsOf(reader, tallies[index], sources[index], clocks[index]));
  if (readers.some(({ intake }) => intake.accounts.hasWarnedOf("invalid")) && !plan.options.onError) {
    needed.push({ reason: "some rows cannot be read", options: ["--on-error", "skip"] });
  }
  const suggestion = suggest(plan, tallies, clock, needed);
  if (plan.options.json) {
    const report = { inputs: findings, suggestion: suggestion.command ?? null, reasons: suggestion.reasons };
    // JSON itself leaves some control characters as they are.
    return `${printable(JSON.stringify(report), Infinity)}\n`;
  }
  const page = {
    width: (isatty(1) && process.stdout.columns) || Number(process.env.COLUMNS) || 80,
    paint: painterFor(isatty(1)),
  };
  return `${[...findings.map((found) => describe(found, page)), ...(clock ? timeline(tallies, clock, page) : []), closing(suggestion, page)].join("\n\n")}\n`;
}

/** Where dates lack a zone that the other inputs call for, UTC stands in, and the suggestion says so. */
function commonClock(
  { inputs }: Plan,
  profiles: readonly Profile[],
): { clock?: Clock; inputs: InputPlan[]; needed: Advice[] } {
  const floating = inputs.filter(
    (input, index) => !input.zone && timeSourceOf(input, profiles[index]).first?.kind === "local",
  );
  const inUtc = inputs.map((input) => (floating.includes(input) ? { ...input, zone: new Zone("UTC") } : input));
  let reason = "";
  for (const attempt of [inputs, inUtc]) {
    try {
      const clock = new Clock(attempt.map((input, index) => timeSourceOf(input, profiles[index])));
      const needed = (attempt === inUtc ? floating : []).map(({ name }) => ({
        reason: `the dates of ${name} have no zone, so UTC is assumed here; put the right one in its place`,
        options: ["--zone", `${name}=UTC`],
      }));
      return { clock, inputs: attempt, needed };
    } catch (error) {
      if (!(error instanceof UsageError)) throw error;
      reason = `${error.message}. ${error.fix?.replace(/\.$/, "") ?? ""}`;
    }
  }
  return { inputs, needed: [{ reason, options: [] }] };
}

/** All inputs are read in turns, since one producer may be feeding several. */
async function readAll(
  { bell }: Session,
  readers: readonly Reader[],
  tallies: readonly Tally[],
  store: RowStore,
): Promise<void> {
  for (let open; (open = readers.filter(({ status }) => status === "open")).length > 0;) {
    const stepped = open.filter((reader) => {
      const hasStepped = reader.step(MOST_BATCH_BYTES);
      if (!hasStepped) reader.input.supply.pull();
      tallies[reader.input.index].endBatch();
      store.clear();
      return hasStepped;
    });
    if (store.shapes.crowded && readers.every(({ intake }) => !intake.sorter)) store.shapes.retireAllBut(new Set());
    await (stepped.length > 0 ? nextTurn() : bell.wait());
  }
}
