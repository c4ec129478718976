import { fieldNamed } from "../../core/rows/fields.js";
import { PORT_FIELD } from "../../core/rows/implicit-fields.js";
import { BLANK } from "../../formats/sink.js";
import { type Layout, type LayoutPort, SOURCE_STAMP } from "./layout.js";
import { cellsUnder, columnsOf, fieldsOf, member, membersOf, sourceTimeMembers, sourceTimeName } from "./parts.js";

/** A field that is called like the tag gets its input's name in front. */
export function outOfTagsWay(name: string, { inputName }: LayoutPort): string {
  return name === PORT_FIELD ? `${inputName}.${name}` : name;
}

/** One record for each message, with its output's name first. `ports` give a table its columns. */
export function taggedLayout(ports: readonly LayoutPort[]): Layout {
  const columnsById = (port: LayoutPort) =>
    new Map(columnsOf(port).map((column) => [outOfTagsWay(column.id, port), column]));
  let names: Map<string, string> | undefined;
  const namesById = () =>
    (names ??= new Map(
      ports.flatMap((port) => [...columnsById(port)].map(([id, { name }]) => [id, outOfTagsWay(name, port)])),
    ));
  const timed = ports.filter(({ hasSourceTime }) => hasSourceTime);

  return {
    isWide: false,
    header: () => [PORT_FIELD, ...namesById().values(), ...timed.map(sourceTimeName)],
    cells(port, content) {
      const own = columnsById(port);
      const columns = [...namesById().keys()].map((id) => own.get(id));
      const sourceTimes = timed.map(({ name }) => (name === port.name ? SOURCE_STAMP : BLANK));
      return [port.name, ...cellsUnder(columns, content, port.isStamped), ...sourceTimes];
    },
    members(port, content) {
      if (!content) return [];
      const fields = fieldsOf(content, port).map((field) =>
        field.name === PORT_FIELD ? fieldNamed(outOfTagsWay(field.name, port), field.cell, field.children) : field,
      );
      return [member(PORT_FIELD, port.name), ...membersOf(fields, content.schema.isFixed), ...sourceTimeMembers(port)];
    },
  };
}
