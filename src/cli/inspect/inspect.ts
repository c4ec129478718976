import type { Reporter } from "../../core/diagnostics.js";
import { UsageError } from "../../core/errors.js";
import { printable } from "../../core/words.js";
import { splitPart } from "../../io/location.js";
import { isTerminal } from "../../io/terminal.js";
import { allPartsOf } from "../../pipeline/all-parts.js";
import { makePlan, type Plan, type StepRequest } from "../../plan/plan.js";
import { painterFor } from "../terminal.js";
import type { ClockFindings } from "./clocks/compare.js";
import type { InspectValues } from "./command.js";
import { findingsOfUnreadable, type InputFindings } from "./findings.js";
import { describe, listParts, suggestionSection, type Terminal, timeline } from "./page.js";
import type { Suggestion } from "./suggest.js";
import { surveyOf } from "./survey.js";

/** Returns the report, as a page or as JSON. */
export async function inspect(request: StepRequest, reporter: Reporter): Promise<string> {
  const { files, unreadable } = await allPartsOf(request);
  const readable = files.filter((file) => !unreadable.has(file));
  const parts = files.filter((file) => !request.files.includes(file));
  const whole = [...parts, ...unreadable.keys()].at(0);
  if (request.raw.signal && whole !== undefined)
    throw new UsageError(
      `--signal compares logs, but ${splitPart(whole)[0]} is to be listed part by part`,
      "Name the parts to compare, as FILE:PART. Without --signal, inspect lists them.",
    );
  const plan = makePlan({ ...request, files: readable }) as Plan<InspectValues>;
  const survey = readable.length > 0 || files.length === 0 ? await surveyOf(plan, reporter) : undefined;
  const page = {
    width: (isTerminal(1) && process.stdout.columns) || Number(process.env.COLUMNS) || 80,
    paint: painterFor(isTerminal(1)),
  };
  if (!survey || parts.length > 0 || unreadable.size > 0) {
    const placeOf = (found: InputFindings) => files.indexOf(found.files[0]);
    const findings = [
      ...(survey?.findings ?? []),
      ...[...unreadable].map(([file, error]) => findingsOfUnreadable(file, error)),
    ].sort((one, other) => placeOf(one) - placeOf(other));
    // Nobody wants all the parts of a recording joined.
    return plan.options.json ? asJson(findings, { command: undefined, reasons: [] }) : listing(findings, parts, page);
  }
  const { clock, findings, summaries } = survey;
  if (plan.options.json) return asJson(findings, survey.suggest(), survey.clocks);
  return `${[...findings.map((found) => describe(found, page)), ...(clock ? timeline(summaries, clock, page) : []), suggestionSection(survey.suggest(), page)].join("\n\n")}\n`;
}

function asJson(inputs: readonly InputFindings[], { command, reasons }: Suggestion, clocks?: ClockFindings[]): string {
  // JSON itself leaves some control characters as they are.
  return `${printable(JSON.stringify({ inputs, clocks, suggestion: command ?? null, reasons }), Infinity)}\n`;
}

/** A table of each recording's parts, and then the other inputs in full. */
function listing(findings: readonly InputFindings[], parts: readonly string[], page: Terminal): string {
  const listed = findings.filter(({ files, problem }) => problem !== undefined || parts.includes(files[0]));
  const fileOf = ({ files }: InputFindings) => splitPart(files[0])[0];
  const lists = [...new Set(listed.map(fileOf))].map((file) =>
    listParts(
      listed.filter((part) => fileOf(part) === file),
      page,
    ),
  );
  return `${[...lists, ...findings.filter((found) => !listed.includes(found)).map((found) => describe(found, page))].join("\n\n")}\n`;
}
