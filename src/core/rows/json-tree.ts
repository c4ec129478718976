// JSON text as arrays and objects whose keys and scalars are still spelt as they were, so that no digit is lost.

const SCALAR = /"[^"\\]*(?:\\.[^"\\]*)*"|[^\s,:[\]{}"]+/g;

export type JsonTree = string | JsonTree[] | { [spelling: string]: JsonTree };

export function parseTree(text: string): JsonTree | undefined {
  try {
    return JSON.parse(text.replace(SCALAR, (scalar) => JSON.stringify(scalar))) as JsonTree;
  } catch {
    return undefined;
  }
}

export function spellTree(tree: JsonTree): string {
  if (typeof tree === "string") return tree;
  if (Array.isArray(tree)) return `[${tree.map(spellTree).join(",")}]`;
  return `{${Object.entries(tree)
    .map(([key, value]) => `${key}:${spellTree(value)}`)
    .join(",")}}`;
}

/** An element of an array, or a member of an object. */
export function childOf(tree: JsonTree | undefined, step: number | string): JsonTree | undefined {
  if (Array.isArray(tree)) return typeof step === "number" ? tree[step] : undefined;
  if (typeof tree !== "object") return undefined;
  return Object.entries(tree).find(([key]) => (key.startsWith('"') ? JSON.parse(key) : key) === step)?.[1];
}
