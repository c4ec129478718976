// The option `interpolate` of a `Join`.
import { UsageError } from "../core/errors.js";
import { PortType } from "../core/messages/port-type.js";
import { quoted } from "../core/words.js";
import type { Alignment } from "../operators/align/matcher.js";
import { isPlainObject } from "../operators/align/rules/linear.js";
import { asRequest, type Method, type Request } from "../operators/join/interpolation/requests.js";
import type { PerPort } from "./options.js";

/** Methods by the name of a part, or by several names with commas. `value` names the whole. */
export type Interpolation = Readonly<Record<string, Method>>;

/** For each port. */
export function requestsOf(
  given: PerPort<Interpolation> | undefined,
  ports: readonly { type: PortType }[],
  alignment: Alignment,
): Request[][] {
  const types = ports.map(({ type }, port) => (alignment.ports[port].match === "linear" ? [type] : []));
  if (Array.isArray(given)) return types.map((own, port) => requestsFor(given[port], own));
  const common = requestsFor(given, types.flat());
  return types.map((own) => common.filter((request) => own.some((type) => fits(request, type))));
}

/** `types` are those of the interpolated ports for which it is given. */
function requestsFor(given: unknown, types: readonly PortType[]): Request[] {
  if (given === undefined) return [];
  if (!isPlainObject(given)) throw new UsageError('interpolate takes an object, like { yaw: "degrees" }');
  if (types.length === 0) throw new UsageError('interpolate needs match: "linear"', "Add it for that port.");
  return Object.entries(given).map(([fields, how]) => {
    const request = asRequest(`${fields}=${String(how)}`, "interpolate");
    if (types.some((type) => fits(request, type))) return request;
    throw new UsageError(
      `no interpolated port has ${quoted(fields)} for ${request.method}, as their types are ${types.join(", ")}`,
      'A number or a vector is called "value", and an element like "value[0]".',
    );
  });
}

function fits({ method, names }: Request, type: PortType): boolean {
  if (type === PortType.NUMBER) return method !== "slerp" && names.every((name) => name === "value");
  if (type === PortType.VECTOR_NUMBER) return names.every((name) => /^value(\[\d+\])?$/.test(name));
  return type === PortType.ANY;
}
