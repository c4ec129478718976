// What all layouts make records of.
import { type Field, fieldNamed, leavesOf, NO_CELL, uniqueNames, without } from "../../core/rows/fields.js";
import { BLANK, type Member, STAMP } from "../../formats/sink.js";
import type { Projection } from "../../inputs/ports/mapping.js";
import type { Column } from "../columns.js";
import { type LayoutPort, SOURCE_STAMP } from "./layout.js";

/** What a time of several fields is called once it is one. */
export const JOINED_TIME = "time";

export function sourceTimeName({ name }: LayoutPort): string {
  return `${name}.time`;
}

export function member(name: string, value: Member["value"]): Member {
  return { name, key: JSON.stringify(name), value };
}

export function columnsOf({ columns, isStamped }: LayoutPort): Column[] {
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
): number[] {
  const cells = new Map(leavesOf(message?.fields ?? []).map(({ id, cell }) => [id, cell]));
  return columns.map((column) => {
    if (column?.timePart !== undefined) return isStamped ? STAMP : (message?.timeCells[column.timePart] ?? BLANK);
    const cell = (column && cells.get(column.id)) ?? NO_CELL;
    return cell === NO_CELL ? BLANK : cell;
  });
}

/** A message's fields, with the stamp for its time if it has one. */
export function fieldsOf({ fields, timeCells }: Projection, { isStamped }: LayoutPort): Field[] {
  if (!isStamped) return fields;
  const stamp = (field: Field): Field => {
    if (field.children) return { ...field, children: field.children.map(stamp) };
    if (field.cell !== timeCells[0]) return field;
    return timeCells.length > 1 ? fieldNamed(JOINED_TIME, STAMP) : { ...field, cell: STAMP };
  };
  return without(fields, timeCells.slice(1)).map(stamp);
}

/** A header may repeat a name, but an object should not. */
export function membersOf(fields: readonly Field[], isFromHeader: boolean): Member[] {
  const present = fields.filter(({ cell, children }) => cell !== NO_CELL || children);
  if (!isFromHeader) return present.map((field) => ({ name: field.name, key: field.key, value: valueOf(field) }));
  return uniqueNames(present.map(({ name }) => name)).map((name, index) => member(name, valueOf(present[index])));
}

export function valueOf({ cell, children }: Field): Member["value"] {
  return children ? membersOf(children, false) : cell === NO_CELL ? BLANK : cell;
}

export function sourceTimeMembers(port: LayoutPort): Member[] {
  return port.hasSourceTime ? [member(sourceTimeName(port), SOURCE_STAMP)] : [];
}
