// Interpolates the values of the library's messages.
import { blendTrees, interpolate, isPlainObject, visitTree } from "../../align/rules/linear.js";
import { KEPT, type Methods, type Parts } from "./methods.js";

/** The name of a whole value. */
export const VALUE = "value";

/** Interpolates the numbers in two values, and takes all else from the earlier. */
export function blendValues(from: unknown, to: unknown, share: number, methods: Methods | undefined): unknown {
  const root = isPlainObject(from) ? "" : VALUE;
  const results = methods?.between(partsOf(from, root), partsOf(to, root), share);
  const blendScalars = (earlier: unknown, later: unknown, path = "") => {
    const result = results?.get(path);
    if (result !== undefined) return result === KEPT ? earlier : result;
    if (typeof earlier !== "number") return earlier;
    return typeof later === "number" ? interpolate(earlier, later, share) : (later ?? null) === null ? null : earlier;
  };
  return blendTrees(from, to, blendScalars, results && { path: root });
}

function partsOf(value: unknown, path: string): Parts {
  const parts: Parts = new Map();
  visitTree(value, { path }, (part = null, at) =>
    parts.set(at, typeof part === "number" || part === null ? part : KEPT),
  );
  return parts;
}
