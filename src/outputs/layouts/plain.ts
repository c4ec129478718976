import { type Layout, type LayoutPort, SOURCE_STAMP } from "./layout.js";
import { cellsUnder, columnsOf, fieldsOf, membersOf, sourceTimeMembers, sourceTimeName } from "./parts.js";

/** One output's messages, as they came in. */
export function plainLayout(only: LayoutPort): Layout {
  return {
    isWide: false,
    header: () => [...columnsOf(only).map(({ name }) => name), ...(only.hasSourceTime ? [sourceTimeName(only)] : [])],
    cells: (port, content) => [
      ...cellsUnder(columnsOf(port), content, port.isStamped),
      ...(port.hasSourceTime ? [SOURCE_STAMP] : []),
    ],
    members: (port, content) =>
      content ? [...membersOf(fieldsOf(content, port), content.schema.isFixed), ...sourceTimeMembers(port)] : [],
  };
}
