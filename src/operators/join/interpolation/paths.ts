// Tells the kernel the paths of a port's cells, by which it pairs those of two rows.
import { NO_MESSAGE } from "../../../core/messages/messages.js";
import type { Arena } from "../../../core/rows/arena.js";
import { type Field, NO_CELL } from "../../../core/rows/fields.js";
import * as layout from "../../../core/rows/making.js";
import type { Block } from "../../../core/rows/memory.js";
import { SchemaTable } from "../../../core/rows/schema-table.js";
import type { Schema } from "../../../core/rows/schema.js";
import { SchemaCache, type Schemas } from "../../../core/rows/schemas.js";

type Piece = [text: string, cell: number];

/** The cells of a schema that may be interpolated. */
export interface BlendedCells {
  fields: Field[];
  byId: Map<string, number>;
  inKernel?: { marks: Uint8Array } | undefined;
}

export class PortPaths {
  mostCells = 0;
  private readonly arena: Arena;
  private readonly blocks: SchemaCache<Block>;
  private readonly port: Block;
  private readonly table: SchemaTable;

  constructor(schemas: Schemas, cellsOf: (schema: number) => BlendedCells) {
    const arena = (this.arena = schemas.arena);
    this.port = arena.allocateZeroed(layout.PORT_BYTES);
    this.table = new SchemaTable(schemas);
    this.blocks = new SchemaCache(
      schemas,
      (id) => this.add(schemas.get(id), cellsOf(id)),
      (block) => {
        arena.free(block);
      },
    );
  }

  get address(): number {
    return this.port.start;
  }

  /** It must come before the kernel's use of the port. The names of the earlier schema must have been checked. */
  describe(earlier: number, later: number, checksNames: boolean): void {
    this.blocks.get(later);
    this.table.set(earlier, this.blocks.get(earlier).start, 1);
    this.set(this.port, layout.PORT_TABLE, this.table.address);
    this.set(this.port, layout.PORT_CHECKS_NAMES, Number(checksNames));
  }

  /** The row whose names the kernel has left to be checked, or NO_MESSAGE. */
  takeUnchecked(): number {
    const row = this.arena.words[(this.port.start + layout.PORT_UNCHECKED_ROW) / 4];
    this.set(this.port, layout.PORT_UNCHECKED_ROW, NO_MESSAGE);
    return row;
  }

  private add({ cells, codec, id, keyCells }: Schema, { byId, fields, inKernel }: BlendedCells): Block {
    const { arena } = this;
    const pieces =
      keyCells.length > 0 ? piecesWithKeysOf(fields, [], "") : Array.from(byId, ([path, cell]): Piece => [path, ~cell]);
    const texts = pieces.map(([text]) => JSON.stringify(text).slice(1, -1));
    const textsOffset = layout.PATHS_PIECES + pieces.length * layout.PIECE_BYTES;
    const marksOffset = textsOffset + Buffer.byteLength(texts.join(""));
    const block = arena.allocate(marksOffset + (inKernel ? cells : 0));
    if (inKernel) arena.bytes.set(inKernel.marks, block.start + marksOffset);
    this.set(block, layout.PATHS_MARKS, inKernel ? block.start + marksOffset : 0);
    this.set(block, layout.PATHS_CELLS, cells);
    this.set(block, layout.PATHS_COUNT, pieces.filter(([, cell]) => cell < 0).length);
    this.set(block, layout.PATHS_IS_TYPED, Number(codec.isTyped));
    this.set(block, layout.PATHS_HAVE_KEYS, Number(keyCells.length > 0));
    let text = block.start + textsOffset;
    pieces.forEach(([, cell], index) => {
      const piece = layout.PATHS_PIECES + index * layout.PIECE_BYTES;
      const end = arena.writeShort(texts[index], text);
      this.set(block, piece + layout.PIECE_TEXT, text);
      this.set(block, piece + layout.PIECE_LENGTH, end - text);
      this.set(block, piece + layout.PIECE_CELL, cell);
      text = end;
    });
    this.mostCells = Math.max(this.mostCells, cells);
    this.table.set(id, block.start, 0);
    return block;
  }

  private set({ start }: Block, offset: number, value: number): void {
    this.arena.words[(start + offset) / 4] = value;
  }
}

/** These paths are not made unique, so the kernel hands back a row that has one twice. */
function piecesWithKeysOf(fields: readonly Field[], before: readonly Piece[], prefix: string): Piece[] {
  return fields.flatMap(({ cell, children, key, name }): Piece[] => {
    const pieces = typeof key === "number" ? [...before, [prefix, key] as Piece] : before;
    const text = typeof key === "number" ? "" : prefix + name;
    if (children) return piecesWithKeysOf(children, pieces, `${text}.`);
    return cell === NO_CELL ? [] : [...pieces, [text, ~cell]];
  });
}
