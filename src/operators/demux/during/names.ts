// The output of each interval, which is named for the row's place in its input, and perhaps for its label.
import { LimitError } from "../../../core/errors.js";
import { MOST_OUTPUTS } from "../../../core/messages/messages.js";
import { NO_CELL } from "../../../core/rows/fields.js";
import { grouped, quoted } from "../../../core/words.js";
import { fileNameOf } from "../../../outputs/destinations.js";
import type { OutputPorts } from "../../../outputs/output-ports.js";
import type { OperatorContext } from "../../definition.js";
import type { DemuxValues } from "../options.js";
import { INTERVAL_PORT } from "./ports.js";

/** File systems allow 255, and the number keeps apart names that are cut. */
const MOST_NAME_BYTES = 200;

/** For a row that has not been given its key, and so still holds its place there. */
export function addOutputFor(context: OperatorContext<DemuxValues>, outputs: OutputPorts, row: number): number {
  const { arena, schemas } = context.store;
  const place = arena.keyOf(row);
  // Without --by, all rows must have the same key.
  arena.setKey(row, 0);
  if (place > MOST_OUTPUTS) {
    const { file, line } = schemas.originOf(row);
    throw new LimitError(
      `${file}:${line}: there are more intervals than the limit of ${grouped(MOST_OUTPUTS)} outputs`,
      "To label the rows in one stream, use join --match during.",
    );
  }
  const label = labelOf(context, row);
  const name = shortened(String(place).padStart(4, "0") + (label && `-${label}`));
  return outputs.add(name);
}

function labelOf({ accounts, plan, store }: OperatorContext<DemuxValues>, row: number): string {
  const { label } = plan.options;
  if (label === undefined) return "";
  const schema = store.schemas.of(row);
  const cell = schema.cellNamed(label);
  if (cell !== NO_CELL) return schema.codec.textOf(row, cell);
  const cause = `the record has no field ${quoted(label)} for --label, so its output has only a number`;
  accounts[INTERVAL_PORT].warn("label", store.schemas.originOf(row), { cause });
  return "";
}

function shortened(name: string): string {
  const characters = Array.from(name).slice(0, MOST_NAME_BYTES);
  while (Buffer.byteLength(fileNameOf(characters.join(""))) > MOST_NAME_BYTES) characters.pop();
  return characters.join("");
}
