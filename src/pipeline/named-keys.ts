import { PortType } from "../core/messages/port-type.js";
import { IMPLICIT_FIELDS } from "../core/rows/implicit-fields.js";
import type { ReadOptions } from "../formats/dialect.js";
import type { Port } from "../inputs/ports/mapping.js";
import type { Profile } from "../inputs/probe.js";
import type { Stage } from "../operators/definition.js";
import type { Plan } from "../plan/plan.js";

interface KeyUsers {
  plan: Plan;
  ports: readonly Port[];
  profiles: readonly Profile[];
  stage: Stage;
}

/** The keys that a step must know of an input's JSON, or nothing if it needs all. It is safe to name too many. */
export function namedKeysOf({ plan, ports, profiles, stage }: KeyUsers, input: number): ReadOptions["namedKeys"] {
  const { fields, isControl, read } = plan.inputs[input];
  if (!stage.keysNeededOf || isControl || read.holdsIntervals) return undefined;
  const needsInner = ports.some((port, index) => {
    const isTyped = !port.isControl && port.type !== PortType.ANY;
    return port.input === input && (isTyped || stage.keysNeededOf?.(index) === "picked");
  });
  if (needsInner && !fields) return undefined;
  const options = Object.values(plan.raw).flatMap((given) => given ?? []);
  const times = profiles.flatMap(({ dialect, sample }) =>
    [sample?.names ?? [], dialect?.time.map(String) ?? []].flat(),
  );
  return { texts: [...IMPLICIT_FIELDS, ...options, ...times], needsInner, schemasSeen: 0 };
}
