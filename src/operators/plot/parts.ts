// The places that a plot has met in arrays of JSON. The kernel takes apart any array that has no others.
import { VECTOR_ROWS } from "../../core/expressions/layout.js";
import { Vector } from "../../core/expressions/vector.js";
import { remembered } from "../../core/remembered.js";
import type { Arena } from "../../core/rows/arena.js";
import { childOf, type JsonTree } from "../../core/rows/json-tree.js";
import type { FieldPath } from "../../inputs/fields/operand.js";
import type { RowList } from "../../inputs/fields/row-list.js";
import { type Column, mostElementsOf, stepsOf } from "./columns.js";
import type { Field } from "./field.js";
import * as layout from "./layout.js";

/** Keys may be ids, and the kernel looks through them all. So a place gets no more once it has so many that an object lacks. */
const MOST_MEMBERS = 1000;
/** After an array has met that limit, so many are not learnt, as they would likely meet it too. */
const SKIPPED_ARRAYS = 50;

export interface PartNode {
  column: Column;
  /** Without `--by`, a column has only one. */
  field: Field | undefined;
  /** Where it was last found. */
  path: FieldPath;
  address: number;
  children: Map<number | string, PartNode>;
  /** The addresses of the links that end its two chains. */
  ends: { elements: number; members: number };
}

export class Parts {
  readonly values: Vector;
  private readonly list: Int32Array;
  private readonly nodes: PartNode[] = [];
  private toSkip = 0;
  private readonly roots = new Map<Column, PartNode>();

  constructor(private readonly arena: Arena) {
    this.values = new Vector(arena);
    this.list = arena.newList((layout.PARTS_FIRST + VECTOR_ROWS * layout.PART_BYTES) / 4);
  }

  get count(): number {
    return this.list[0];
  }

  /** Lists the parts of as many of these rows as it can. Returns the place after them. */
  read(rows: RowList, column: Column, { cell }: FieldPath, from: number, to: number): number {
    const root = this.roots.get(column)?.address;
    this.list[0] = 0;
    if (root === undefined) return from;
    return this.arena.kernel.listParts(rows.address, from, to, cell, root, this.list.byteOffset, this.values.address);
  }

  /** Its path is then in the same cell as this one. */
  nodeOf(part: number, { cell, codec }: FieldPath): PartNode {
    const id = this.wordOf(part, layout.PART_NODE);
    const node = this.nodes[id < 0 ? ~id : id];
    if (node.path.cell !== cell) node.path = { cell, codec, indexes: node.path.indexes };
    return node;
  }

  hasValue(part: number): boolean {
    return this.wordOf(part, layout.PART_NODE) >= 0;
  }

  /** That of its row. */
  placeOf(part: number): number {
    return this.wordOf(part, layout.PART_PLACE);
  }

  /** Takes the array of a cell, whose places have been given their columns. */
  learn(column: Column, path: FieldPath, tree: JsonTree | undefined): void {
    const root = remembered(this.roots, column, () => this.add(column, path, ""));
    if (this.toSkip-- <= 0 && !this.extend(root, tree)) this.toSkip = SKIPPED_ARRAYS;
  }

  /** Returns false if it has met `MOST_MEMBERS`. */
  private extend(node: PartNode, tree: JsonTree | undefined): boolean {
    const steps = stepsOf(tree, node.column) ?? [];
    const isFull = !Array.isArray(tree) && node.children.size > steps.length + MOST_MEMBERS;
    return steps.every((step) => {
      if (isFull && !node.children.has(step)) return false;
      const child = node.children.get(step) ?? this.addChild(node, step);
      return !child.column.isWanted || this.extend(child, childOf(tree, step));
    });
  }

  private addChild({ children, column, ends, path }: PartNode, step: number | string): PartNode {
    const chain = typeof step === "number" ? "elements" : "members";
    const childPath = { ...path, indexes: [...path.indexes, step] };
    const child = this.add(column.elements.get(step) as Column, childPath, JSON.stringify(step));
    this.arena.words[ends[chain] / 4] = child.address;
    ends[chain] = child.address + layout.NODE_NEXT;
    children.set(step, child);
    return child;
  }

  private add(column: Column, path: FieldPath, key: string): PartNode {
    const { arena } = this;
    const address = arena.allocateZeroed(layout.NODE_KEY + Buffer.byteLength(key)).start;
    const set = (offset: number, value: number) => (arena.words[(address + offset) / 4] = value);
    set(layout.NODE_ID, this.nodes.length);
    set(layout.NODE_IS_WANTED, Number(column.isWanted || path.indexes.length === 0));
    set(layout.NODE_MOST_ELEMENTS, mostElementsOf(column));
    set(layout.NODE_KEY_LENGTH, arena.write(key, address + layout.NODE_KEY));
    const ends = { elements: address + layout.NODE_ELEMENTS, members: address + layout.NODE_MEMBERS };
    const node = { column, field: undefined, path, address, children: new Map(), ends };
    this.nodes.push(node);
    return node;
  }

  private wordOf(part: number, offset: number): number {
    return this.list[(layout.PARTS_FIRST + part * layout.PART_BYTES + offset) >> 2];
  }
}
