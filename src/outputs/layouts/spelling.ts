// The pieces that all layouts spell records with.
import { type Field, fieldNamed, leavesOf, NO_CELL, uniqueNames, without } from "../../core/rows/fields.js";
import { STAMP, type Token } from "../../formats/text/program.js";
import type { Projection } from "../../inputs/ports/mapping.js";
import type { Column } from "../columns.js";
import type { Source } from "./layout.js";

/** What a time of several fields is called once it is one. */
export const JOINED_TIME = "time";

/** A second stamp, which comes after any first: the time that the message came with. */
export const SOURCE_STAMP = -3;

export function sourceTimeName({ name }: Source): string {
  return `${name}.time`;
}

/** The end of a message's own JSON record. */
export function closing(source: Source): Token[] {
  return [...(source.hasSourceTime ? [`,${JSON.stringify(sourceTimeName(source))}:`, SOURCE_STAMP] : []), "}\n"];
}

export function columnsOf({ columns, isStamped }: Source): Column[] {
  const all = columns.settle();
  const [first, ...rest] = all.filter(({ timePart }) => timePart !== undefined);
  if (!isStamped || rest.length === 0) return all;
  return all.flatMap((column) =>
    column === first ? { id: JOINED_TIME, name: JOINED_TIME, timePart: 0 } : rest.includes(column) ? [] : column,
  );
}

/** What stands in each column. */
export function cellsUnder(
  columns: readonly (Column | undefined)[],
  message: Projection | undefined,
  isStamped: boolean,
): Token[] {
  const cells = new Map(leavesOf(message?.fields ?? []).map(({ id, cell }) => [id, cell]));
  return columns.map((column) => {
    if (column?.timePart !== undefined) return isStamped ? STAMP : (message?.timeCells[column.timePart] ?? "");
    const cell = (column && cells.get(column.id)) ?? NO_CELL;
    return cell === NO_CELL ? "" : cell;
  });
}

export function fieldsOf({ fields, timeCells }: Projection, isStamped: boolean): Field[] {
  if (!isStamped) return fields;
  const stamp = (field: Field): Field => {
    if (field.children) return { ...field, children: field.children.map(stamp) };
    if (field.cell !== timeCells[0]) return field;
    return timeCells.length > 1 ? fieldNamed(JOINED_TIME, STAMP) : { ...field, cell: STAMP };
  };
  return without(fields, timeCells.slice(1)).map(stamp);
}

/** The members of a JSON object, each after a comma. A table may repeat a name, but an object should not. */
export function membersOf(fields: readonly Field[], fromTable: boolean): Token[] {
  const present = fields.filter(({ cell, children }) => cell !== NO_CELL || children);
  const keys = fromTable
    ? uniqueNames(present.map(({ name }) => name)).map((name) => JSON.stringify(name))
    : present.map(({ key }) => key);
  return present.flatMap((field, index) => [",", `${keys[index]}:`, ...valueOf(field)]);
}

export function valueOf({ cell, children }: Field): Token[] {
  return children ? objectOf(children, false) : [cell === NO_CELL ? "null" : cell];
}

export function objectOf(fields: readonly Field[], fromTable: boolean): Token[] {
  return ["{", ...membersOf(fields, fromTable).slice(1), "}"];
}

export function between(tokens: readonly Token[], delimiter: string): Token[] {
  return tokens.flatMap((token) => [delimiter, token]).slice(1);
}
