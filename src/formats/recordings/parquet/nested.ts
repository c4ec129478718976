// Puts lists, maps and structs together again from the levels of their leaves, as JSON.
import { NO_VALUE } from "../../../core/rows/column-layout.js";
import { endOf, type Reserve, startOf } from "./encodings.js";
import { check } from "./fault.js";
import type { Page, Pages } from "./pages.js";
import type { Field } from "./schema.js";
import type { ValueType } from "./types.js";

/** About what an item of a list takes while its row is put together. */
const ITEM_BYTES = 32;
const MISFIT = "the parts of a nested value do not fit together";

/** The entries of a leaf, one by one. */
export class Entries {
  private page: Page | undefined;
  private at = 0;

  constructor(
    private readonly pages: Pages,
    private readonly type: ValueType,
  ) {}

  get hasMore(): boolean {
    return this.at < (this.page?.picks.length ?? 0) || this.pages.hasMore;
  }

  get definition(): number {
    return this.current().definitions?.[this.at] ?? 0;
  }

  /** The end is like the start of a row. */
  get repetition(): number {
    return this.hasMore ? (this.current().repetitions?.[this.at] ?? 0) : 0;
  }

  take(): string | undefined {
    const { picks, values } = this.current();
    const pick = picks[this.at++];
    if (pick === NO_VALUE) return undefined;
    const text = this.type.spell(values.bytes, startOf(values, pick), endOf(values, pick));
    return this.type.sort === "literal" ? text : JSON.stringify(text);
  }

  private current(): Page {
    if (this.page && this.at < this.page.picks.length) return this.page;
    this.at = 0;
    return (this.page = this.pages.next());
  }
}

export class Assembler {
  private held = 0;

  constructor(
    private readonly column: Field,
    private readonly leaves: readonly Entries[],
    private readonly reserve: Reserve,
  ) {}

  get hasMore(): boolean {
    return this.leaves.some(({ hasMore }) => hasMore);
  }

  nextRow(): string {
    for (const { repetition } of this.leaves) check(repetition === 0, MISFIT);
    const json = this.field(this.column);
    this.reserve(-this.held);
    this.held = 0;
    return json;
  }

  private field(field: Field): string {
    if (field.element.repetition_type === "REPEATED") return `[${this.items(field, () => this.value(field))}]`;
    return this.skipsAbsent(field) ? "null" : this.value(field);
  }

  private value(field: Field): string {
    const { children, element } = field;
    if (children.length === 0) return this.leafValue(field);
    const [inner] = children;
    const isWrapper = children.length === 1 && inner.element.repetition_type === "REPEATED";
    const name = isWrapper ? (element.logical_type?.type ?? element.converted_type) : undefined;
    if (name?.startsWith("MAP") && inner.children.length === 2) return `{${this.items(inner, () => this.pair(inner))}}`;
    if (name !== "LIST")
      return `{${children.map((child) => `${JSON.stringify(child.element.name)}:${this.field(child)}`).join(",")}}`;
    // Older writers have no group around each item, and the format tells them by these names.
    const isItem = inner.children.length !== 1 || ["array", `${element.name}_tuple`].includes(inner.element.name);
    return `[${this.items(inner, () => (isItem ? this.value(inner) : this.field(inner.children[0])))}]`;
  }

  private pair({ children: [key, value] }: Field): string {
    const name = this.field(key);
    return `${name.startsWith('"') ? name : JSON.stringify(name)}:${this.field(value)}`;
  }

  private items(field: Field, item: () => string): string {
    if (this.skipsAbsent(field)) return "";
    const items = [item()];
    while (this.leafAt(field.firstLeaf).repetition === field.repetition) items.push(item());
    return items.join(",");
  }

  private leafValue(field: Field): string {
    const json = this.take(field.firstLeaf);
    check(json !== undefined, MISFIT);
    return json;
  }

  /** What is absent has one entry in each of its leaves. */
  private skipsAbsent({ definition, endLeaf, firstLeaf }: Field): boolean {
    if (this.leafAt(firstLeaf).definition >= definition) return false;
    for (let leaf = firstLeaf; leaf < endLeaf; leaf++) check(this.take(leaf) === undefined, MISFIT);
    return true;
  }

  private take(leaf: number): string | undefined {
    const json = this.leafAt(leaf).take();
    const bytes = ITEM_BYTES + (json?.length ?? 0);
    this.held += bytes;
    this.reserve(bytes);
    return json;
  }

  private leafAt(leaf: number): Entries {
    return this.leaves[leaf - this.column.firstLeaf];
  }
}
