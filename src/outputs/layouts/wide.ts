import { UsageError } from "../../core/errors.js";
import { without } from "../../core/rows/fields.js";
import { VALUE_FIELD } from "../../core/rows/implicit-fields.js";
import { BLANK, type Member, type Slot, STAMP } from "../../formats/sink.js";
import { cellOrNone, namesOf } from "../../inputs/ports/projection.js";
import { rejoin } from "../../plan/values.js";
import type { Column } from "../columns.js";
import type { Content, Layout, LayoutPort } from "./layout.js";
import { cellsUnder, columnsOf, JOINED_TIME, member, membersOf, sourceTimeName, valueOf } from "./parts.js";

export interface WideOptions {
  isFlat: boolean;
  sourceTimes: boolean;
  /** A lead that is a table keeps its time where it stands. */
  leadIsTable: boolean;
  /** The lead's name for its time, for when the lead has no message. */
  timeName: string;
}

/** One record for each output time. The lead's stamp is that time, and each other port's is its own. */
export function wideLayout(ports: readonly LayoutPort[], options: WideOptions): Layout {
  const [lead] = ports;
  const isTime = ({ timePart }: Column) => timePart !== undefined;
  const timeName = options.timeName || JOINED_TIME;
  if (!options.isFlat && ports.some(({ name }) => name === timeName)) {
    throw new UsageError(
      `an output is called ${timeName}, as the time is, and a JSON record cannot hold both`,
      "Give it another name with NAME=FILE or --ports.",
    );
  }

  function columnsWritten(port: LayoutPort): Column[] {
    const columns = columnsOf(port);
    const keys = keysAmong(columns, port);
    const rest = columns.filter((column) => !isTime(column));
    if (port !== lead) return rest.filter((column) => !keys.includes(column));
    return options.leadIsTable ? columns : [...columns.filter(isTime), ...rest];
  }

  function header(): string[] {
    const groups = ports.map((port) => {
      const columns = columnsWritten(port);
      const keys = port === lead ? keysAmong(columns, port) : [];
      const isKey = (column: Column) => keys.includes(column);
      const isLone = columns.every(
        (column) => isTime(column) || isKey(column) || column.name.split(".")[0] === VALUE_FIELD,
      );
      return columns.map((column) => {
        const isRenamed = isLone && !isTime(column) && !isKey(column);
        const stem = port.name === timeName ? `${port.name}.${VALUE_FIELD}` : port.name;
        const name = isRenamed ? stem + column.name.slice(VALUE_FIELD.length) : column.name;
        return { name, isFinal: isRenamed || isTime(column) || isKey(column) };
      });
    });
    const users = new Map<string, number>();
    for (const group of groups)
      for (const name of new Set(group.map((column) => column.name))) users.set(name, (users.get(name) ?? 0) + 1);
    return ports.flatMap((port, index) => [
      ...(options.sourceTimes && index > 0 ? [sourceTimeName(port)] : []),
      ...groups[index].map(({ name, isFinal }) => (isFinal || users.get(name) === 1 ? name : `${port.name}.${name}`)),
    ]);
  }

  function cells(port: LayoutPort, content: Content | undefined): Slot[] {
    const own = cellsUnder(columnsWritten(port), content, port.isStamped);
    return options.sourceTimes && port !== lead ? [content ? STAMP : BLANK, ...own] : own;
  }

  function members(port: LayoutPort, content: Content | undefined): Member[] {
    const own = member(port.name, content ? valueOfPort(port, content) : BLANK);
    if (port === lead) return [member(timeName, content && !port.isStamped ? content.timeCells[0] : STAMP), own];
    return options.sourceTimes ? [member(sourceTimeName(port), content ? STAMP : BLANK), own] : [own];
  }

  function valueOfPort(port: LayoutPort, { fields, schema, timeCells }: Content): Member["value"] {
    const keys = port === lead ? [] : rejoin(port.keyFields, namesOf(schema));
    const rest = without(fields, [...timeCells, ...keys.flatMap((key) => cellOrNone(schema, key))]);
    return rest.length === 1 && rest[0].name === VALUE_FIELD ? valueOf(rest[0]) : membersOf(rest, schema.isFixed);
  }

  return { isWide: true, header, cells, members };
}

function keysAmong(columns: readonly Column[], { keyFields }: LayoutPort): Column[] {
  const names = columns.map(({ name }) => name);
  return rejoin(keyFields, names).flatMap(
    (key) =>
      columns.find(({ name }) => name === key) ??
      columns.find(({ name }) => name.toLowerCase() === key.toLowerCase()) ??
      [],
  );
}
