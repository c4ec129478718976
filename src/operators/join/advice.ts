// What a join has to say after its last row: which ports had nothing to give.
import type { PortAccounts } from "../../core/messages/ledger.js";
import { didYouMean, list, quoted } from "../../core/words.js";
import type { Engine } from "../../pipeline/engine.js";
import type { Session } from "../../pipeline/session.js";

/** `ports` are the accounts of all runs so far. */
export function remarkOnJoin(session: Session, engine: Engine, ports: readonly PortAccounts[]): void {
  const empty = ports.flatMap(({ read }, port) => (read === 0 ? port : []));
  const isOver = !session.pauses && !session.interruption;
  const { strayTags } = engine.mapping;
  if (strayTags) {
    const seen = engine.mapping.ports.flatMap(({ name }, port) => (ports[port].read > 0 ? name : []));
    // Before the end, a name may simply have had no turn yet.
    if (strayTags.size > 0 || (isOver && seen.length > 0))
      for (const port of empty) warnOfUnseenName(session, engine.mapping.ports[port].name, seen, [...strayTags]);
  } else if (isOver && empty.length < ports.length) {
    for (const port of empty) warnOfEmptyPort(session, engine, port);
  }
}

function warnOfUnseenName({ diagnostics }: Session, name: string, seen: string[], strays: string[]): void {
  diagnostics.warn(
    `no record had the tag ${quoted(name)} that --ports names; the tags seen are ${list([...seen, ...strays])}`,
    didYouMean(name, strays).trimEnd(),
  );
}

function warnOfEmptyPort({ diagnostics }: Session, { alignment, mapping }: Engine, port: number): void {
  if (alignment.how === "outer" || (alignment.how === "left" && port > 0)) return;
  const { id, name } = mapping.ports[port];
  const how = alignment.every || port === 0 ? "outer" : "left";
  const isRefused = how === "outer" && (alignment.ports[port].keyed || alignment.oneToOne);
  diagnostics.warn(
    `${mapping.way === "files" ? name : `port ${id}`} has no rows, so the result is empty`,
    isRefused ? undefined : `--how ${how} writes the other rows without it.`,
  );
}
