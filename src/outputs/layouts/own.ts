import type { Syntax } from "../../formats/text/program.js";
import type { Layout, Source } from "./layout.js";
import {
  between,
  cellsUnder,
  closing,
  columnsOf,
  fieldsOf,
  objectOf,
  SOURCE_STAMP,
  sourceTimeName,
} from "./spelling.js";

/** One port's messages, as they came in. */
export function ownLayout(only: Source, { delimiter }: Syntax): Layout {
  return {
    header: () => [...columnsOf(only).map(({ name }) => name), ...(only.hasSourceTime ? [sourceTimeName(only)] : [])],
    tokens(source, content) {
      if (!content) return [];
      if (!delimiter)
        return [
          ...objectOf(fieldsOf(content, source.isStamped), !content.schema.isJson).slice(0, -1),
          ...closing(source),
        ];
      const cells = cellsUnder(columnsOf(source), content, source.isStamped);
      return [...between(source.hasSourceTime ? [...cells, SOURCE_STAMP] : cells, delimiter), "\n"];
    },
  };
}
