// Patterns of file names, as the shell has them: `*`, `?` and `[...]` within each part of a path.
import { readdirSync, statSync } from "node:fs";
import { resolve, sep } from "node:path";
import { codeOf, fileError } from "./failure.js";

export function hasWildcard(text: string): boolean {
  return /[*?[]/.test(text);
}

/** The regular files that a pattern matches, by name. */
export function filesMatching(pattern: string): string[] {
  const parts = pattern.split("/");
  const paths = parts.reduce(
    (folders, part, index) =>
      folders.flatMap((folder) =>
        (hasWildcard(part) ? namesIn(folder || ".", part) : [part]).map(
          (name) => folder + name + (index < parts.length - 1 ? "/" : ""),
        ),
      ),
    [""],
  );
  const all = new Set(paths);
  return paths.filter((path) => isFile(path) && !isPackedCopy(path, all)).sort();
}

/** Until gzip has finished, both files are there, and zstd keeps both. An older one is of other content. */
function isPackedCopy(path: string, all: ReadonlySet<string>): boolean {
  const plain = path.replace(/\.(gz|zst)$/, "");
  const writtenAt = (file: string) => statSync(file, { throwIfNoEntry: false })?.mtimeMs ?? NaN;
  // Some programs hand on only the whole seconds of that time.
  return plain !== path && all.has(plain) && writtenAt(path) >= Math.floor(writtenAt(plain) / 1000) * 1000;
}

/** Whether it would match a file of this path, which need not be there. */
export function wouldMatch(pattern: string, path: string): boolean {
  const [parts, names] = [pattern, path].map((one) => resolve(one).split(sep));
  return parts.length === names.length && parts.every((part, at) => part === names[at] || matcherOf(part)(names[at]));
}

function namesIn(folder: string, part: string): string[] {
  try {
    return readdirSync(folder).filter(matcherOf(part));
  } catch (error) {
    if (["ENOENT", "ENOTDIR"].includes(codeOf(error) ?? "")) return [];
    throw fileError(`read ${folder}`, error);
  }
}

function matcherOf(part: string): (name: string) => boolean {
  const source = part.replace(/\[([!^]?)(.[^\]]*)\]|./gsu, (token, negation?: string, members?: string) => {
    if (members !== undefined) return `[${negation ? "^" : ""}${members.replace(/[\\\][^]/g, "\\$&")}]`;
    return token === "*" ? ".*" : token === "?" ? "." : token.replace(/[\\^$.+()[\]{}|]/, "\\$&");
  });
  try {
    const expression = new RegExp(`^${source}$`, "su");
    return (name) => expression.test(name) && (part.startsWith(".") || !name.startsWith("."));
  } catch {
    // A range like [z-a].
    return () => false;
  }
}

function isFile(path: string): boolean {
  try {
    return statSync(path).isFile();
  } catch {
    return false;
  }
}
