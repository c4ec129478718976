import { UsageError } from "../../core/errors.js";
import { without } from "../../core/rows/fields.js";
import { STAMP, type Syntax, type Token } from "../../formats/text/program.js";
import { cellOrNone } from "../../inputs/ports/projection.js";
import type { Column } from "../columns.js";
import type { Content, Layout, Source } from "./layout.js";
import { cellsUnder, columnsOf, JOINED_TIME, objectOf, sourceTimeName, valueOf } from "./spelling.js";

export interface WideOptions {
  /** The field of `--by`, which only the lead writes. */
  key: string | undefined;
  sourceTimes: boolean;
  /** A lead that is a table keeps its time where it stands. */
  leadIsTable: boolean;
  /** The lead's name for its time, for when the lead has no message. */
  timeName: string;
}

const LONE_FIELD = "value";

/** One record for each output time. The lead's stamp is that time, and each other port's is its own. */
export function wideLayout(sources: readonly Source[], { delimiter }: Syntax, options: WideOptions): Layout {
  const [lead] = sources;
  const isTime = ({ timePart }: Column) => timePart !== undefined;
  const timeName = options.timeName || JOINED_TIME;
  if (!delimiter && sources.some(({ name }) => name === timeName)) {
    throw new UsageError(
      `an output is called ${timeName}, as the time is, and a JSON record cannot hold both`,
      "Give it another name with NAME=FILE or --ports.",
    );
  }

  function keyAmong(columns: readonly Column[]): Column | undefined {
    const { key } = options;
    return (
      columns.find(({ name }) => name === key) ?? columns.find(({ name }) => name.toLowerCase() === key?.toLowerCase())
    );
  }

  function columnsWritten(source: Source): Column[] {
    const columns = columnsOf(source);
    const key = keyAmong(columns);
    const rest = columns.filter((column) => !isTime(column));
    if (source !== lead) return rest.filter((column) => column !== key);
    return options.leadIsTable ? columns : [...columns.filter(isTime), ...rest];
  }

  function header(): string[] {
    const groups = sources.map((source) => {
      const columns = columnsWritten(source);
      const key = source === lead ? keyAmong(columns) : undefined;
      const isKey = (column: Column) => column === key;
      const isLone = columns.every(
        (column) => isTime(column) || isKey(column) || column.name.split(".")[0] === LONE_FIELD,
      );
      return columns.map((column) => {
        const isRenamed = isLone && !isTime(column) && !isKey(column);
        const stem = source.name === timeName ? `${source.name}.${LONE_FIELD}` : source.name;
        const name = isRenamed ? stem + column.name.slice(LONE_FIELD.length) : column.name;
        return { name, isFinal: isRenamed || isTime(column) || isKey(column) };
      });
    });
    const users = new Map<string, number>();
    for (const group of groups)
      for (const name of new Set(group.map((column) => column.name))) users.set(name, (users.get(name) ?? 0) + 1);
    return sources.flatMap((source, port) => [
      ...(options.sourceTimes && port > 0 ? [sourceTimeName(source)] : []),
      ...groups[port].map(({ name, isFinal }) => (isFinal || users.get(name) === 1 ? name : `${source.name}.${name}`)),
    ]);
  }

  function tableTokens(source: Source, content: Content | undefined, separator: string): Token[] {
    const cells = cellsUnder(columnsWritten(source), content, source.isStamped);
    if (options.sourceTimes && source !== lead) cells.unshift(content ? STAMP : "");
    return cells.flatMap((cell) => [separator, cell]).slice(source === lead ? 1 : 0);
  }

  function jsonTokens(source: Source, content: Content | undefined): Token[] {
    const name = `,${JSON.stringify(source.name)}:`;
    const value = content ? jsonValue(source, content) : ["null"];
    if (source === lead) {
      const time = content && !source.isStamped ? content.timeCells[0] : STAMP;
      return [`{${JSON.stringify(timeName)}:`, time, name, ...value];
    }
    return [
      ...(options.sourceTimes ? [`,${JSON.stringify(sourceTimeName(source))}:`, content ? STAMP : "null"] : []),
      name,
      ...value,
    ];
  }

  function jsonValue(source: Source, { fields, schema, timeCells }: Content): Token[] {
    const key = options.key === undefined || source === lead ? [] : cellOrNone(schema, options.key);
    const rest = without(fields, [...timeCells, ...key]);
    return rest.length === 1 && rest[0].name === LONE_FIELD ? valueOf(rest[0]) : objectOf(rest, !schema.isJson);
  }

  return {
    header,
    tokens(source, content) {
      const tokens = delimiter ? tableTokens(source, content, delimiter) : jsonTokens(source, content);
      return source === sources.at(-1) ? [...tokens, delimiter ? "\n" : "}\n"] : tokens;
    },
  };
}
