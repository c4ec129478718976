/** A copy of plain JSON in which the keys that have a new name here get that one, at any depth. */
export function renameKeys(value: unknown, names: Readonly<Record<string, string>>): unknown {
  if (typeof value !== "object" || value === null) return value;
  if (Array.isArray(value)) return value.map((element) => renameKeys(element, names));
  return Object.fromEntries(
    Object.entries(value).map(([key, part]) => [Object.hasOwn(names, key) ? names[key] : key, renameKeys(part, names)]),
  );
}
