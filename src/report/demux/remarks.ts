// What a demux has to say after its last row.
import type { PortAccounts } from "../../operators/ledger.js";
import { PORT_FIELD } from "../../ports/ways/tagged.js";
import type { Engine } from "../../run/engine.js";
import type { Session } from "../../run/session.js";
import { list, quoted } from "../../words.js";

/** `ports` are the accounts of all runs so far. */
export function remarkOnDemux(session: Session, engine: Engine, ports: readonly PortAccounts[]): void {
  warnOfRouteFields(session, engine);
  if (!session.pauses && !session.interruption) warnOfAbsentControls(session, engine, ports);
}

function warnOfRouteFields({ console }: Session, { accounts, chooser, taps }: Engine): void {
  const hasRows = accounts.every(({ taken }) => taken > 0) && taps.unseenFields.length > 0;
  for (const name of hasRows ? (chooser?.unseen?.() ?? []) : [])
    console.warn(`no record had the field ${quoted(name)}`, "Check its spelling, and put text in 'quotes'.");
  for (const name of chooser?.objects?.() ?? [])
    console.warn(`--route compares ${quoted(name)}, which is an object`, `Name a field in it, as in ${name}.FIELD.`);
}

function warnOfAbsentControls(
  { console, plan }: Session,
  { founding, wiring }: Engine,
  ports: readonly PortAccounts[],
) {
  const absent = wiring.ports.filter((_, port) => port > 0 && ports[port].read === 0);
  if (absent.length === 0 || ports[0].read === 0) return;
  if (wiring.way === "files") {
    const names = new Set(absent.map(({ input }) => plan.inputs[input].name));
    console.warn(`${list([...names])} had no rows for ${list(absent.map(({ id }) => id))}, so the result is empty`);
    return;
  }
  const record =
    wiring.way === "tagged"
      ? { [plan.options.portField ?? PORT_FIELD]: absent[0].id, time: 1, value: true }
      : { time: 1, value: 5, ...Object.fromEntries(wiring.ports.slice(1, 9).map(({ id }) => [id, true])) };
  const example =
    founding[0].dialect?.format === "table"
      ? `${Object.values(record).join(",")} under ${Object.keys(record).join(",")}`
      : JSON.stringify(record);
  console.warn(
    `no message came for ${list(absent.map(({ id }) => id))}, so the result is empty`,
    `A record with ${wiring.way === "tagged" ? "a control" : "controls"} is like ${example}`,
  );
}
