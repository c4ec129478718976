// The values of each series' key. Where there are many, only the text is kept: values take several times the room, and mostly
// they are needed only to be spelt.
import { Scalar } from "../../core/expressions/scalar.js";
import { Vector } from "../../core/expressions/vector.js";
import type { Arena } from "../../core/rows/arena.js";
import type { Codec } from "../../core/rows/codec.js";
import { ROW_BOUNDS } from "../../core/rows/layout.js";
import { THRESHOLDS } from "../../core/thresholds.js";
import type { FieldColumn } from "../../inputs/fields/column.js";
import type { RowScope } from "../../inputs/fields/row-scope.js";
import { fieldTextsOf } from "../../inputs/ports/keys.js";
import type { OperatorContext } from "../definition.js";
import type { WindowValues } from "./options.js";
import type { KeyWindows } from "./window.js";

const QUOTE = 0x22;
const ZERO = 0x30;
const NINE = 0x39;
/** Each has a bit in a form. */
const MOST_FIELDS = 30;

/** What the text leaves out: which of a key's fields are numbers of JSON, and so have no quotes. */
export type KeyForm = number;

export class SeriesKeys {
  private readonly arena: Arena;
  private readonly columns: readonly FieldColumn[];
  private readonly vector: Vector;

  constructor(
    { plan, store }: OperatorContext<WindowValues>,
    private readonly scope: RowScope,
    /** That of the records. */
    private readonly codec: Codec,
  ) {
    this.arena = store.arena;
    this.columns = plan.inputs[0].keyFields.map((path) => scope.columnOf([{ input: 0, path }]));
    this.vector = new Vector(store.arena);
  }

  get fields(): number {
    return this.columns.length;
  }

  /** What to keep of the key of the row at this place in the batch, beside its text, if there are so many keys already. */
  keyAt(index: number, count: number): KeyWindows["key"] {
    const form = count < THRESHOLDS.keysWithValues ? undefined : this.formAt(index);
    return form ?? this.columns.map((column) => new Scalar().take(column.read(Int32Array.of(index)), index));
  }

  valuesOf({ key, text }: KeyWindows): readonly Scalar[] {
    return typeof key === "number" ? this.spell(text, key).map((spelling) => this.read(spelling)) : key;
  }

  /** As the cells of a record. */
  spellingsOf({ key, text }: KeyWindows): string[] {
    if (typeof key === "number") return this.spell(text, key);
    return key.map((value) => {
      this.vector.put(0, value);
      return this.vector.spell(0, this.codec);
    });
  }

  /** Nothing if the text and a form would not bring its values back. */
  private formAt(index: number): KeyForm | undefined {
    const { arena, codec, columns } = this;
    const row = this.scope.list.rowAt(index);
    if (columns.length > MOST_FIELDS) return undefined;
    let form = 0;
    for (let place = 0; place < columns.length; place++) {
      const path = columns[place].pathAt(index, 0);
      if (!path || path.codec !== codec) return undefined;
      if (!codec.isTyped) continue;
      const first = arena.bytes[arena.cellStart(row, path.cell)];
      if (first >= ZERO && first <= NINE) form |= 1 << place;
      else if (first !== QUOTE) return undefined;
    }
    return form;
  }

  private spell(text: string, form: KeyForm): string[] {
    return fieldTextsOf(text, this.fields).map((own, place) => (form & (1 << place) ? own : this.codec.spellText(own)));
  }

  /** As the only cell of a row. */
  private read(spelling: string): Scalar {
    const { arena, codec, vector } = this;
    const first = ROW_BOUNDS + 8;
    const block = arena.allocate(first + spelling.length * 3 + 1);
    const end = arena.writeShort(`${spelling},`, block.start + first);
    arena.words[(block.start + ROW_BOUNDS) / 4] = first;
    arena.words[(block.start + ROW_BOUNDS) / 4 + 1] = end - block.start;
    this.scope.operands[0].read(block.start / 8, { cell: 0, codec, indexes: [] }, vector, 0);
    arena.free(block);
    return new Scalar().take(vector, 0);
  }
}
