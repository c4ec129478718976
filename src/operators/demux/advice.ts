// What a demux has to say after its last row.
import type { PortAccounts } from "../../core/messages/ledger.js";
import { PORT_FIELD } from "../../core/rows/implicit-fields.js";
import { list, quoted } from "../../core/words.js";
import type { OperatorContext } from "../definition.js";
import type { Chooser } from "./chooser.js";

export function warnOfRouteFields({ accounts, diagnostics, mapper }: OperatorContext, chooser: Chooser): void {
  const hasRows = accounts.every(({ hasNewRows }) => hasNewRows) && mapper.unseenFields.length > 0;
  for (const name of hasRows ? (chooser.unseen?.() ?? []) : [])
    diagnostics.warn(`no record had the field ${quoted(name)}`, "Check its spelling, and put text in 'quotes'.");
  chooser.review?.();
}

export function warnOfAbsentControls(
  { diagnostics, mapper: { mapping }, plan, samples }: OperatorContext,
  ports: readonly PortAccounts[],
): void {
  const absent = mapping.ports.filter((_, port) => port > 0 && ports[port].read === 0);
  if (absent.length === 0 || ports[0].read === 0) return;
  if (mapping.way === "files") {
    const names = new Set(absent.map(({ input }) => plan.inputs[input].name));
    diagnostics.warn(`${list([...names])} had no rows for ${list(absent.map(({ id }) => id))}, so the result is empty`);
    return;
  }
  const record =
    mapping.way === "tagged"
      ? { [plan.options.portField ?? PORT_FIELD]: absent[0].id, time: 1, value: true }
      : { time: 1, value: 5, ...Object.fromEntries(mapping.ports.slice(1, 9).map(({ id }) => [id, true])) };
  const example = samples[0]?.isFixed
    ? `${Object.values(record).join(",")} under ${Object.keys(record).join(",")}`
    : JSON.stringify(record);
  diagnostics.warn(
    `no message came for ${list(absent.map(({ id }) => id))}, so the result is empty`,
    `A record with ${mapping.way === "tagged" ? "a control" : "controls"} is like ${example}`,
  );
}
