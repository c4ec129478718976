import { isatty } from "node:tty";
import { type Diagnostics, painterFor } from "../../core/diagnostics.js";
import { UsageError } from "../../core/errors.js";
import { RowStore } from "../../core/rows/store.js";
import { Clock } from "../../core/time/clock.js";
import { Zone } from "../../core/time/zone.js";
import { printable } from "../../core/words.js";
import { MOST_BATCH_BYTES } from "../../formats/text/scanner.js";
import { InputAccounts } from "../../inputs/accounts.js";
import { checkApplicability } from "../../inputs/applicability.js";
import { Ingester } from "../../inputs/ingester.js";
import type { Profile } from "../../inputs/probe.js";
import { Reader } from "../../inputs/reader.js";
import { SORT_BYTES, Sorter } from "../../inputs/sort/sorter.js";
import { timeSourceOf, timingOf } from "../../inputs/time/plan.js";
import { nextTurn } from "../../io/notifier.js";
import type { Advice } from "../../operators/align/advice.js";
import { settleInputs } from "../../pipeline/opening.js";
import { Session } from "../../pipeline/session.js";
import type { InputPlan, Plan } from "../../plan/plan.js";
import { findingsOf } from "./findings.js";
import { describe, suggestionSection, timeline } from "./page.js";
import { suggest } from "./suggest.js";
import { Summary } from "./summary.js";

/** Reads every input to its end, and returns the report. */
export async function inspect(plan: Plan, diagnostics: Diagnostics): Promise<string> {
  const session = new Session(plan, diagnostics);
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
    diagnostics,
    schemas: store.schemas,
    rejects: undefined,
    skipsBadRows: plan.inputs[0].read.skipsBadRows,
  };
  const summaries = profiles.map(({ sample }, index) => {
    const summary = new Summary(store.schemas, inputs[index].read);
    if (sample) summary.noteFields(store.schemas.add(sample));
    return summary;
  });
  const readers = session.inputs.map((input, index) => {
    const timing = timingOf(inputs[index], profiles[index], clocks[index], 0n);
    const sorter = profiles[index].newestFirst ? new Sorter(store, SORT_BYTES / inputs.length) : undefined;
    const ingester = new Ingester(
      store.schemas,
      new InputAccounts(input.plan, reporting),
      summaries[index],
      timing,
      sorter,
    );
    return new Reader(input, ingester, store, { pauses: false, keepsBookmarks: false });
  });
  await readAll(session, readers, summaries, store);

  const findings = readers.map((reader, index) => findingsOf(reader, summaries[index], sources[index], clocks[index]));
  if (readers.some(({ ingester }) => ingester.accounts.hasWarnedOf("invalid")) && !plan.options.onError) {
    needed.push({ reason: "some rows cannot be read", options: ["--on-error", "skip"] });
  }
  const suggestion = suggest(plan, summaries, clock, needed);
  if (plan.options.json) {
    const report = { inputs: findings, suggestion: suggestion.command ?? null, reasons: suggestion.reasons };
    // JSON itself leaves some control characters as they are.
    return `${printable(JSON.stringify(report), Infinity)}\n`;
  }
  const page = {
    width: (isatty(1) && process.stdout.columns) || Number(process.env.COLUMNS) || 80,
    paint: painterFor(isatty(1)),
  };
  return `${[...findings.map((found) => describe(found, page)), ...(clock ? timeline(summaries, clock, page) : []), suggestionSection(suggestion, page)].join("\n\n")}\n`;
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
  { notifier }: Session,
  readers: readonly Reader[],
  summaries: readonly Summary[],
  store: RowStore,
): Promise<void> {
  for (let open; (open = readers.filter(({ status }) => status === "open")).length > 0;) {
    const stepped = open.filter((reader) => {
      const hasStepped = reader.step(MOST_BATCH_BYTES);
      if (!hasStepped) reader.input.queue.pull();
      summaries[reader.input.index].endBatch();
      store.clear();
      return hasStepped;
    });
    if (store.schemas.crowded && readers.every(({ ingester }) => !ingester.sorter))
      store.schemas.retireAllBut(new Set());
    await (stepped.length > 0 ? nextTurn() : notifier.wait());
  }
}
