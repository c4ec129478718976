// What a step must know of the keys in an input's JSON. The less that is, the more records can share a schema.
import { PortType } from "../core/messages/port-type.js";
import { IMPLICIT_FIELDS } from "../core/rows/implicit-fields.js";
import { KeyUnion, type Names } from "../core/rows/key-union.js";
import type { KeySharing } from "../formats/dialect.js";
import type { PortMapping } from "../inputs/ports/mapping.js";
import type { Profile } from "../inputs/probe.js";
import type { Stage } from "../operators/definition.js";
import type { Plan } from "../plan/plan.js";

interface KeyUsers {
  plan: Plan;
  mapping: PortMapping;
  profiles: readonly Profile[];
  stage: Stage;
}

/** For each input. */
export function keySharingsOf(users: KeyUsers): KeySharing[] {
  const names = namingTextsOf(users.plan, users.profiles);
  return users.plan.inputs.map((_, input) => keySharingOf(users, names, input));
}

function keySharingOf({ mapping: { ports, way }, plan, stage }: KeyUsers, names: Names, input: number): KeySharing {
  const { isControl, isLimited, read } = plan.inputs[input];
  const { keyUse } = stage;
  if (!keyUse || read.holdsIntervals) return {};
  const needs = ports.flatMap((port, index) => (port.input === input ? keyUse.neededOf(index) : []));
  const needsPicked = isControl || needs.includes("picked");
  // Types and controls go by how many fields a record has, and ports in columns by their order.
  const goesByShape =
    way === "columns" ||
    ports.some((port) => port.input === input && (port.isControl === true || port.type !== PortType.ANY));
  return {
    namedKeys: needsPicked && !isLimited ? undefined : namedKeysOf(names, needsPicked || needs.includes("inner")),
    keyUnion: keyUse.takesUnions && !goesByShape ? new KeyUnion(names, keyUse.rowsForTurn) : undefined,
  };
}

export function namedKeysOf({ lenient, strict }: Names, needsInner: boolean): KeySharing["namedKeys"] {
  return { texts: [...strict, ...lenient], needsInner, schemasSeen: 0 };
}

/** It is safe to name too many keys. */
export function namingTextsOf({ command, raw }: Plan, profiles: readonly Profile[]): Names {
  const optionsWith = (isLenient: boolean) =>
    Object.entries(raw).flatMap(([name, given = []]) =>
      (command.options[name].missingIsEmpty ?? false) === isLenient ? given : [],
    );
  const times = profiles.flatMap(({ dialect, sample }) =>
    [sample?.names ?? [], dialect?.time.map(String) ?? []].flat(),
  );
  return { strict: [...new Set([...IMPLICIT_FIELDS, ...optionsWith(false), ...times])], lenient: optionsWith(true) };
}
