// What the user is told before the first row and after the last, and the exit code that follows from it.
import { Aligner } from "../operators/aligner.js";
import { remarkOnDemux } from "../report/demux/remarks.js";
import { diagnose } from "../report/diagnosis.js";
import { remarkOnJoin } from "../report/join/remarks.js";
import { since, type Stats } from "../report/stats.js";
import { lateFailures, lossesOf, minMatchFailures, strictFailures } from "../report/verdict.js";
import { quoted } from "../words.js";
import type { Engine } from "./engine.js";
import type { Session } from "./session.js";

export function remarkOnInputs({ console, inputs, plan }: Session, { clock, wiring }: Engine): void {
  const note = clock.note();
  if (note) console.note(note);
  if (wiring.warning) console.warn(wiring.warning);
  for (const { places, profile } of inputs) {
    if (profile?.newestFirst && !plan.options.sort) console.note(`${places[0].label} is newest-first, so it is sorted`);
    if (profile?.commaCell)
      console.note(`${places[0].label}: ${profile.commaCell} is kept as text; --decimal , reads it as a number`);
  }
}

/** Says what was lost in this run and why. Returns whether that makes it a failure. */
export function judgeRun(session: Session, engine: Engine, now: Stats, before: Stats | undefined): boolean {
  const { console, plan } = session;
  const ports = Object.entries(now.ports).map(([id, port]) => since(port, before?.ports[id]));
  const losses = lossesOf(session, engine, ports, before);
  if (losses.length > 0) console.warn("rows dropped in all:", ...losses);
  (plan.command === "join" ? remarkOnJoin : remarkOnDemux)(session, engine, Object.values(now.ports));
  warnOfUnseenFields(session, engine);
  const aligner = engine.operator instanceof Aligner ? engine.operator : undefined;
  if (aligner) diagnose(session, engine, aligner, ports);
  const failures = [
    ...lateFailures(session, engine, ports),
    ...strictFailures(session, losses),
    ...minMatchFailures(session, ports[0], aligner?.track.wholeSets ?? 0),
  ];
  for (const [problem, fix] of failures) console.fail(problem, fix);
  return failures.length > 0;
}

function warnOfUnseenFields({ console, plan }: Session, { taps }: Engine): void {
  taps.unseenFields.forEach((names = [], input) => {
    for (const name of names)
      console.warn(`no record of ${plan.inputs[input].name} had the field ${quoted(name)} that --fields names`);
  });
}
