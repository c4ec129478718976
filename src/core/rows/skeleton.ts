// A skeleton, as a string with one character for each of its bytes.
import { type Field, NO_CELL } from "./fields.js";
import { SKELETON_END, SKELETON_VALUE } from "./layout.js";

const VALUE = String.fromCharCode(SKELETON_VALUE);
const END = String.fromCharCode(SKELETON_END);
const TOKEN = new RegExp(`"[^"\\\\]*(?:\\\\.[^"\\\\]*)*"|[{}${VALUE}]`, "g");

export const EMPTY_SKELETON = `{}${END}`;

export function parseSkeleton(skeleton: string): { fields: Field[]; cells: number; depth: number } {
  const fields: Field[] = [];
  const open = [fields];
  let cells = 0;
  let depth = 1;
  let key = "";
  for (const token of skeleton.match(TOKEN)?.slice(1) ?? []) {
    if (token === "}") open.pop();
    else if (token.startsWith('"')) key = decode(token);
    else {
      const children = token === "{" ? [] : undefined;
      open.at(-1)?.push({ name: JSON.parse(key) as string, key, cell: children ? NO_CELL : cells++, children });
      if (children) depth = Math.max(depth, open.push(children));
    }
  }
  return { fields, cells, depth };
}

/** That of a record with these keys and no nesting. */
export function flatSkeleton(names: readonly string[]): string {
  const members = names.map((name) => `${Buffer.from(JSON.stringify(name)).toString("latin1")}:${VALUE}`);
  return `{${members.join(",")}}${END}`;
}

/** The record that has these values. */
export function fillSkeleton(skeleton: string, values: readonly string[]): string {
  return skeleton
    .slice(0, -1)
    .split(VALUE)
    .map((part, index) => decode(part) + (values[index] ?? ""))
    .join("");
}

function decode(bytes: string): string {
  return /[\x80-\xff]/.test(bytes) ? Buffer.from(bytes, "latin1").toString() : bytes;
}
