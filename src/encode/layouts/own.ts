import type { Syntax } from "../program.js";
import type { Layout, Source } from "./layout.js";
import { between, cellsUnder, columnsOf, fieldsOf, objectOf } from "./spelling.js";

/** One port's messages, as they came in. */
export function ownLayout(only: Source, { delimiter }: Syntax): Layout {
  return {
    header: () => columnsOf(only).map(({ name }) => name),
    tokens(source, content) {
      if (!content) return [];
      if (delimiter) return [...between(cellsUnder(columnsOf(source), content, source.isStamped), delimiter), "\n"];
      return [...objectOf(fieldsOf(content, source.isStamped), !content.shape.isJson), "\n"];
    },
  };
}
