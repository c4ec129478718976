// What a demux has to say after its last row.
import type { PortAccounts } from "../../core/messages/ledger.js";
import { list, quoted } from "../../core/words.js";
import { PORT_FIELD } from "../../inputs/ports/tagged.js";
import type { Engine } from "../../pipeline/engine.js";
import type { Session } from "../../pipeline/session.js";

/** `ports` are the accounts of all runs so far. */
export function remarkOnDemux(session: Session, engine: Engine, ports: readonly PortAccounts[]): void {
  warnOfRouteFields(session, engine);
  if (!session.pauses && !session.interruption) warnOfAbsentControls(session, engine, ports);
}

function warnOfRouteFields({ diagnostics }: Session, { accounts, chooser, mapper }: Engine): void {
  const hasRows = accounts.every(({ taken }) => taken > 0) && mapper.unseenFields.length > 0;
  for (const name of hasRows ? (chooser?.unseen?.() ?? []) : [])
    diagnostics.warn(`no record had the field ${quoted(name)}`, "Check its spelling, and put text in 'quotes'.");
  for (const name of chooser?.objects?.() ?? [])
    diagnostics.warn(
      `--route compares ${quoted(name)}, which is an object`,
      `Name a field in it, as in ${name}.FIELD.`,
    );
}

function warnOfAbsentControls(
  { diagnostics, plan }: Session,
  { initialProfiles, mapping }: Engine,
  ports: readonly PortAccounts[],
) {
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
  const example =
    initialProfiles[0].dialect?.format === "table"
      ? `${Object.values(record).join(",")} under ${Object.keys(record).join(",")}`
      : JSON.stringify(record);
  diagnostics.warn(
    `no message came for ${list(absent.map(({ id }) => id))}, so the result is empty`,
    `A record with ${mapping.way === "tagged" ? "a control" : "controls"} is like ${example}`,
  );
}
