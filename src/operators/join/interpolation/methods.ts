// Applies the requests of one port to two of its values. The command's rows and the library's messages both come here.
import { interpolate } from "../../align/rules/linear.js";
import { interpolateAngle, slerp } from "./arcs.js";
import { type Method, pathsOf, type Request } from "./requests.js";

/** As a part, anything that is neither a number nor empty. As a result, the earlier part, just as it is. */
export const KEPT = Symbol("kept");

/** By path. `null` is empty. A result is NaN where the numbers allow none. */
export type Parts = Map<string, number | null | typeof KEPT>;

const TURNS = { degrees: 360, radians: 2 * Math.PI };

export function blendNumbers(method: "linear" | keyof typeof TURNS, from: number, to: number, share: number): number {
  return method === "linear" ? interpolate(from, to, share) : interpolateAngle(from, to, share, TURNS[method]);
}

export class Methods {
  private paths: string[] = [];
  private targets: { method: Method; paths: string[] }[] = [];

  constructor(
    private readonly requests: readonly Request[],
    private readonly scope: string,
    /** Hears of parts for `slerp` that are not four. */
    private readonly onMisfit?: (paths: readonly string[]) => void,
  ) {}

  /** Results for the parts that a request names. Of two that name a part, the later wins. */
  between(from: Parts, to: Parts, share: number): Parts {
    const results: Parts = new Map();
    for (const { method, paths } of this.targetsIn([...from.keys()])) {
      if (method === "hold") for (const path of paths) results.set(path, KEPT);
      else if (method === "slerp") {
        if (paths.length !== 4 && paths.some((path) => typeof from.get(path) === "number")) this.onMisfit?.(paths);
        blendTogether(paths, from, to, results, (earlier, later) =>
          paths.length === 4 ? slerp(earlier, later, share) : earlier.map(() => NaN),
        );
      } else {
        const blend = ([earlier]: number[], [later]: number[]) => [blendNumbers(method, earlier, later, share)];
        for (const path of paths) blendTogether([path], from, to, results, blend);
      }
    }
    return results;
  }

  /** One value nearly always has the paths of the one before. */
  targetsIn(paths: string[]) {
    if (paths.length !== this.paths.length || paths.some((path, index) => path !== this.paths[index])) {
      const known = { scope: this.scope, paths };
      this.paths = paths;
      this.targets = this.requests.map((request) => ({ method: request.method, paths: pathsOf(request, known) }));
    }
    return this.targets;
  }
}

/** An empty part on either side empties all the numbers, and text on either side keeps them. */
function blendTogether(
  paths: readonly string[],
  from: Parts,
  to: Parts,
  results: Parts,
  blend: (from: number[], to: number[]) => number[],
): void {
  const earlier = paths.map((path) => from.get(path) ?? null);
  const later = paths.map((path) => to.get(path) ?? null);
  const isNumber = (part: unknown) => typeof part === "number";
  const blended = earlier.every(isNumber) && later.every(isNumber) ? blend(earlier, later) : undefined;
  const otherwise = earlier.includes(null) || later.includes(null) ? null : KEPT;
  paths.forEach((path, index) => results.set(path, blended?.[index] ?? (isNumber(earlier[index]) ? otherwise : KEPT)));
}
