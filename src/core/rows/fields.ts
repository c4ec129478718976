/** A column of a table, or a key of a JSON object. */
export interface Field {
  name: string;
  /** The name as JSON spells it, in quotes, or else the cell that holds that in each row. Then the name is UNNAMED. */
  key: string | number;
  /** Where the value is in a row. An object with keys has children instead. */
  cell: number;
  children?: Field[];
}

/** A field that holds a value, named by its dotted path. */
export interface Leaf {
  path: string;
  /** The path, made unique among its record's. */
  id: string;
  cell: number;
}

export const NO_CELL = -1;
/** No option can spell it. */
export const UNNAMED = "\0";

export function fieldNamed(name: string, cell: number, children?: Field[]): Field {
  return { name, key: JSON.stringify(name), cell, children };
}

// JSON may bring a new schema with every record, so this and `without` are plain loops: `flatMap` costs ten times as much.
export function leavesOf(fields: readonly Field[]): Leaf[] {
  const leaves: Leaf[] = [];
  addLeaves(leaves, fields, "");
  const ids = uniqueNames(leaves.map(({ path }) => path));
  for (let index = 0; index < ids.length; index++) leaves[index].id = ids[index];
  return leaves;
}

function addLeaves(leaves: Leaf[], fields: readonly Field[], prefix: string): void {
  for (const { name, cell, children } of fields) {
    const path = prefix + name;
    if (children) addLeaves(leaves, children, `${path}.`);
    else leaves.push({ path, id: path, cell });
  }
}

/** A name that comes again becomes `name_2`, and so on. */
export function uniqueNames(names: readonly string[]): string[] {
  const taken = new Set(names);
  if (taken.size === names.length) return [...names];
  const counts = new Map<string, number>();
  return names.map((name) => {
    let count = (counts.get(name) ?? 0) + 1;
    while (count > 1 && taken.has(`${name}_${count}`)) count++;
    counts.set(name, count);
    return count === 1 ? name : `${name}_${count}`;
  });
}

/** The fields less these cells, and less any object that is left with nothing. */
export function without(fields: readonly Field[], cells: readonly number[]): Field[] {
  const kept: Field[] = [];
  for (const field of fields) {
    const children = field.children && without(field.children, cells);
    if (children?.length) kept.push({ name: field.name, key: field.key, cell: field.cell, children });
    else if (!children && !cells.includes(field.cell)) kept.push(field);
  }
  return kept;
}

/** The chain of fields that a name or a dotted path leads through. A literal name wins, and so does the exact case. */
export function findPath(fields: readonly Field[], name: string): Field[] | undefined {
  return (
    followPath(fields, name, (text) => text) ?? followPath(fields, name.toLowerCase(), (text) => text.toLowerCase())
  );
}

export function findField(fields: readonly Field[], name: string): Field | undefined {
  return findPath(fields, name)?.at(-1);
}

function followPath(fields: readonly Field[], path: string, fold: (name: string) => string): Field[] | undefined {
  const literal = fields.find(({ name }) => fold(name) === path);
  if (literal) return [literal];
  for (const field of fields) {
    const prefix = `${fold(field.name)}.`;
    const rest =
      field.children && path.startsWith(prefix) && followPath(field.children, path.slice(prefix.length), fold);
    if (rest) return [field, ...rest];
  }
  return undefined;
}

/** Only the ends of these chains, in this order. Chains that share an object share it in the result. */
export function select(chains: readonly Field[][]): Field[] {
  return [...new Set(chains.map(([first]) => first))].map((field) => {
    const rests = chains.filter(([first]) => first === field).map((chain) => chain.slice(1));
    return rests.some((rest) => rest.length === 0) ? field : { ...field, children: select(rests) };
  });
}
