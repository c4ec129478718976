// What the user is told before the first row and after the last, and the exit code that follows from it.
import { quoted } from "../../core/words.js";
import { Aligner } from "../../operators/align/aligner.js";
import { diagnose } from "../../operators/align/diagnosis.js";
import { remarkOnDemux } from "../../operators/demux/advice.js";
import { remarkOnJoin } from "../../operators/join/advice.js";
import type { Engine } from "../engine.js";
import type { Session } from "../session.js";
import { since, type Stats } from "./stats.js";
import { lateFailures, lossesOf, minMatchFailures, strictFailures } from "./verdict.js";

export function remarkOnInputs({ diagnostics, inputs, plan }: Session, { clock, mapping }: Engine): void {
  const note = clock.note();
  if (note) diagnostics.note(note);
  if (mapping.warning) diagnostics.warn(mapping.warning);
  for (const { locations, profile } of inputs) {
    if (profile?.newestFirst && !plan.options.sort)
      diagnostics.note(`${locations[0].label} is newest-first, so it is sorted`);
    if (profile?.commaCell)
      diagnostics.note(`${locations[0].label}: ${profile.commaCell} is kept as text; --decimal , reads it as a number`);
  }
}

/** Says what was lost in this run and why. Returns whether that makes it a failure. */
export function judgeRun(session: Session, engine: Engine, now: Stats, before: Stats | undefined): boolean {
  const { diagnostics, plan } = session;
  const ports = Object.entries(now.ports).map(([id, port]) => since(port, before?.ports[id]));
  const losses = lossesOf(session, engine, ports, before);
  if (losses.length > 0) diagnostics.warn("rows dropped in all:", ...losses);
  (plan.command === "join" ? remarkOnJoin : remarkOnDemux)(session, engine, Object.values(now.ports));
  warnOfUnseenFields(session, engine);
  const aligner = engine.operator instanceof Aligner ? engine.operator : undefined;
  if (aligner) diagnose(session, engine, aligner, ports);
  const failures = [
    ...lateFailures(session, engine, ports),
    ...strictFailures(session, losses),
    ...minMatchFailures(session, ports[0], aligner?.matcher.wholeSets ?? 0),
  ];
  for (const [problem, fix] of failures) diagnostics.fail(problem, fix);
  return failures.length > 0;
}

function warnOfUnseenFields({ diagnostics, plan }: Session, { mapper }: Engine): void {
  mapper.unseenFields.forEach((names = [], input) => {
    for (const name of names)
      diagnostics.warn(`no record of ${plan.inputs[input].name} had the field ${quoted(name)} that --fields names`);
  });
}
