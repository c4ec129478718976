// What `--interpolate` asks for, and the parts of a value that its names mean.
import { UsageError } from "../../../core/errors.js";
import { quoted } from "../../../core/words.js";
import { asFields, oneOf, rejoin, type ValueReader } from "../../../plan/values.js";

const METHODS = ["hold", "degrees", "radians", "slerp", "linear"] as const;
export type Method = (typeof METHODS)[number];

export interface Request {
  names: string[];
  method: Method;
}

/** The paths of a port's values, like `pose.x` and `q[0]`. */
export interface Paths {
  /** A name for all of them, which may also go before any one. */
  scope: string;
  paths: readonly string[];
  /** They are those of cells, so any may hold an array. */
  areCells?: boolean;
}

export const asRequest: ValueReader<Request> = (text, flag) => {
  const [, fields = "", how = ""] = /^(.+)=(.*)$/s.exec(text) ?? [];
  if (fields === "")
    throw new UsageError(`${flag} cannot be ${quoted(text)}`, "It takes FIELDS=HOW, like yaw,heading=degrees.");
  const method = oneOf(METHODS)(how, `the method in ${flag}`);
  const names = asFields(fields, flag);
  if (names.includes("")) throw new UsageError(`${flag} has an empty name in ${quoted(text)}`);
  if (method === "slerp" && names.length !== 1 && (names.length !== 4 || new Set(names).size !== 4))
    throw new UsageError(
      `slerp takes four different fields, and ${flag} has ${quoted(fields)}`,
      "Name the four, or one object or array that holds them. Give each quaternion its own.",
    );
  return { names, method };
};

/** A name may itself hold a comma. */
export function namesIn({ names }: Request, paths: readonly string[]): string[] {
  return rejoin(names, paths);
}

export function pathsOf(request: Request, known: Paths): string[] {
  return [...new Set(namesIn(request, known.paths).flatMap((name) => pathsNamed(name, known)))];
}

/** A name means a path, or else all below it. As elsewhere, a literal name wins, and so does the exact case. */
export function pathsNamed(name: string, { areCells, paths, scope }: Paths): readonly string[] {
  const names = name.startsWith(`${scope}.`) ? [name, name.slice(scope.length + 1)] : [name];
  for (const fold of [(text: string) => text, (text: string) => text.toLowerCase()]) {
    for (const wanted of names.map(fold)) {
      const literal = paths.filter((path) => fold(path) === wanted);
      if (literal.length > 0) return literal;
      const near = paths.filter(
        (path) => isBelow(fold(path), wanted) || (areCells && wanted.startsWith(`${fold(path)}[`)),
      );
      if (near.length > 0) return near;
    }
  }
  return name === scope ? paths : [];
}

function isBelow(path: string, name: string): boolean {
  return path.startsWith(`${name}.`) || path.startsWith(`${name}[`);
}
