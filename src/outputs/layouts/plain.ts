import { remembered } from "../../core/remembered.js";
import type { Schema } from "../../core/rows/schema.js";
import type { Member, Slot } from "../../formats/sink.js";
import { type Content, type Layout, type LayoutPort, SOURCE_STAMP } from "./layout.js";
import { cellsUnder, columnsOf, fieldsOf, membersOf, sourceTimeMembers, sourceTimeName } from "./parts.js";

/** One output's messages, as they came in. Many files may have one layout, so it works out each schema once. */
export function plainLayout(only: LayoutPort): Layout {
  const cellsFor = (content: Content | undefined) => [
    ...cellsUnder(columnsOf(only), content, only.isStamped),
    ...(only.hasSourceTime ? [SOURCE_STAMP] : []),
  ];
  const membersFor = (content: Content) => [
    ...membersOf(fieldsOf(content, only), content.schema.isFixed),
    ...sourceTimeMembers(only),
  ];
  let cells: WeakMap<Schema, Slot[]> | undefined;
  let members: WeakMap<Schema, Member[]> | undefined;
  return {
    isWide: false,
    header: () => [...columnsOf(only).map(({ name }) => name), ...(only.hasSourceTime ? [sourceTimeName(only)] : [])],
    cells: (_, content) =>
      content ? remembered((cells ??= new WeakMap()), content.schema, () => cellsFor(content)) : cellsFor(content),
    members: (_, content) =>
      content ? remembered((members ??= new WeakMap()), content.schema, () => membersFor(content)) : [],
  };
}
