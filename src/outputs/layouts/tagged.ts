import { fieldNamed } from "../../core/rows/fields.js";
import { spellCell } from "../../formats/table/spelling.js";
import type { Syntax } from "../../formats/text/program.js";
import type { Layout, Source } from "./layout.js";
import { cellsUnder, closing, columnsOf, fieldsOf, membersOf, SOURCE_STAMP, sourceTimeName } from "./spelling.js";

const TAG = "port";

/** One record for each message, with its port's name first. `sources` give a table its columns. */
export function taggedLayout(sources: readonly Source[], syntax: Syntax): Layout {
  const { delimiter } = syntax;
  const outOfTagsWay = (name: string, { inputName }: Source) => (name === TAG ? `${inputName}.${TAG}` : name);
  const columnsById = (source: Source) =>
    new Map(columnsOf(source).map((column) => [outOfTagsWay(column.id, source), column]));
  let names: Map<string, string> | undefined;
  const namesById = () =>
    (names ??= new Map(
      sources.flatMap((source) => [...columnsById(source)].map(([id, { name }]) => [id, outOfTagsWay(name, source)])),
    ));
  const timed = sources.filter(({ hasSourceTime }) => hasSourceTime);

  return {
    header: () => [TAG, ...namesById().values(), ...timed.map(sourceTimeName)],
    tokens(source, content) {
      if (!content) return [];
      if (delimiter) {
        const own = columnsById(source);
        const cells = cellsUnder(
          [...namesById().keys()].map((id) => own.get(id)),
          content,
          source.isStamped,
        );
        cells.push(...timed.map((other) => (other === source ? SOURCE_STAMP : "")));
        return [spellCell(source.name, syntax), ...cells.flatMap((cell) => [delimiter, cell]), "\n"];
      }
      const fields = fieldsOf(content, source.isStamped).map((field) =>
        field.name === TAG ? fieldNamed(outOfTagsWay(TAG, source), field.cell, field.children) : field,
      );
      return [
        `{"${TAG}":${JSON.stringify(source.name)}`,
        ...membersOf(fields, !content.schema.isJson),
        ...closing(source),
      ];
    },
  };
}
