// Reads every input to its end, and gathers what inspect has to tell.
import { Diagnostics, type Reporter } from "../../core/diagnostics.js";
import { UsageError } from "../../core/errors.js";
import { Findings } from "../../core/findings.js";
import { MOST_BATCH_BYTES, RowStore } from "../../core/rows/store.js";
import { Clock } from "../../core/time/clock.js";
import { Zone } from "../../core/time/zone.js";
import { InputAccounts } from "../../inputs/accounts.js";
import { checkApplicability } from "../../inputs/applicability.js";
import type { Profile } from "../../inputs/probe.js";
import type { Reader } from "../../inputs/reader.js";
import { timeSourceOf, timingOf } from "../../inputs/time/plan.js";
import { nextTurn } from "../../io/notifier.js";
import type { Advice } from "../../operators/align/advice.js";
import { namedKeysOf, namingTextsOf } from "../../pipeline/key-sharing.js";
import { settleInputs } from "../../pipeline/opening.js";
import { Resources } from "../../pipeline/resources.js";
import { StepContext } from "../../pipeline/step-context.js";
import type { InputPlan, Plan } from "../../plan/plan.js";
import { type ClockFindings, compare } from "./clocks/compare.js";
import { signalsOf } from "./clocks/options.js";
import { Recorder } from "./clocks/recorder.js";
import type { InspectValues } from "./command.js";
import { clockFault } from "./disorder.js";
import { findingsOf, type InputFindings } from "./findings.js";
import { suggest, type Suggestion } from "./suggest.js";
import { Summary } from "./summary.js";

const MOST_OPEN_FILES = 16;

export interface Survey {
  findings: InputFindings[];
  summaries: Summary[];
  /** If the inputs can share one. */
  clock: Clock | undefined;
  /** With `--signal`. */
  clocks: ClockFindings[] | undefined;
  suggest(): Suggestion;
}

export async function surveyOf(plan: Plan<InspectValues>, reporter: Reporter): Promise<Survey> {
  const diagnostics = new Diagnostics(reporter, plan.options.quiet);
  for (const warning of plan.warnings) diagnostics.warn(warning);
  const context = new StepContext(plan, new Resources(), diagnostics);
  context.noteIfTyping();
  await context.openInputs();
  await settleInputs(context);
  const profiles = context.inputs.map(({ profile }) => profile as Profile);
  checkApplicability(
    plan,
    profiles,
    plan.inputs.map((input, index) => timeSourceOf(input, profiles[index])),
  );
  const { clock, inputs, needed } = commonClock(plan, profiles);
  const sources = inputs.map((input, index) => timeSourceOf(input, profiles[index]));
  const clocks = sources.map((source) => clock ?? new Clock([source]));
  const store = new RowStore(context.resources.arena);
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
  if (clock && plan.options.maxShift) clock.ticksOf(plan.options.maxShift);
  const accounts = plan.inputs.map((input) => new InputAccounts(input, reporting));
  const recorders = signalsOf(plan).map((text, index) => {
    if (text === undefined) return undefined;
    const { sample } = profiles[index];
    const alone = {
      plan: { ...plan, inputs: [inputs[index]] },
      samples: [sample && store.schemas.add({ ...sample, input: 0 })],
      profiles: [profiles[index]],
      accounts: [accounts[index]],
      clock: clocks[index],
      shifts: [0n],
    };
    return new Recorder({ ...alone, diagnostics, findings: new Findings(), keys: undefined, store }, text);
  });
  const names = namingTextsOf(plan, profiles);
  const readers = context.inputs.map((input, index) => {
    const timing = timingOf(inputs[index], profiles[index], clocks[index], 0n, { drift: recorders[index]?.drift });
    input.keySharing = { namedKeys: namedKeysOf(names, false) };
    return context.openReader(input, store, {
      accounts: accounts[index],
      consumer: recorders[index]?.before(summaries[index]) ?? summaries[index],
      timing,
    });
  });
  await readAll(context, readers, store, (input) => {
    summaries[input].endBatch();
    recorders[input]?.endBatch();
  });
  const signals = recorders.flatMap((recorder, input) => {
    if (!recorder) return [];
    recorder.end();
    const wraps = clockFault(inputs[input], summaries[input], sources[input], clocks[input])?.options[0] === "--wrap";
    return { input, name: inputs[input].name, recorder, wraps };
  });
  const comparisons = signals.slice(1).map((other) => compare(signals[0], other, clock, plan.options.maxShift));
  for (const { recorder } of signals) recorder.samples.close();

  const findings = readers.map((reader, index) => findingsOf(reader, summaries[index], sources[index], clocks[index]));
  if (readers.some(({ ingester }) => ingester.accounts.hasWarnedOf("invalid")) && !plan.options.onError) {
    needed.push({ reason: "some rows cannot be read", options: ["--on-error", "skip"] });
  }
  return {
    findings,
    summaries,
    clock,
    clocks: signals.length > 0 ? comparisons.map((one) => one.findings) : undefined,
    suggest: () => suggest(plan, summaries, clock, needed, comparisons),
  };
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

/** Pipes are all read in turns, since one producer may be feeding several. Files need not all be open at once. */
async function readAll(
  { notifier }: StepContext,
  readers: readonly Reader[],
  store: RowStore,
  endBatch: (input: number) => void,
): Promise<void> {
  for (let open; (open = readers.filter(({ status }) => status === "open")).length > 0;) {
    const stepped = open.filter((reader, place) => {
      if (place >= MOST_OPEN_FILES && !reader.input.isLive) return false;
      const hasStepped = reader.step(MOST_BATCH_BYTES);
      if (!hasStepped) reader.input.queue.pull();
      endBatch(reader.input.index);
      store.clear();
      return hasStepped;
    });
    if (store.schemas.crowded && readers.every(({ ingester }) => !ingester.sorter))
      store.schemas.retireAllBut(new Set());
    await (stepped.length > 0 ? nextTurn() : notifier.wait());
  }
}
