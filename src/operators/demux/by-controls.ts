import { CONTROL_BYTES, CONTROL_CELL, CONTROL_SCHEMA, CONTROLS_IN_VECTOR } from "../../core/messages/layout.js";
import type { Schemas } from "../../core/rows/schemas.js";
import { Truth } from "../../core/rows/values.js";
import type { CompiledBinding, PortMapper } from "../../inputs/ports/mapper.js";
import type { Chooser } from "./chooser.js";
import type { RouteAll } from "./routing.js";

/** After a set that the kernel cannot do, it is spared this many, in case they are all like that. */
const SETS_BY_HAND = 8;
/** The data's entry in the kernel's table is free to describe the controls as a whole. */
const ALL_CONTROLS = 0;
const NO_SCHEMA = 0;

/** A row goes to each output whose control is true. */
export class ByControls implements Chooser {
  private readonly controls: number;
  /** For the kernel: where each control was last found, and room for the data that no output takes. */
  private readonly table: Int32Array;
  private unrouted: Int32Array | undefined;
  private readonly chosen: Int32Array;

  /** `prefersOwn` says that a data row may hold controls, which then come before any others for its time. */
  constructor(
    private readonly mapper: PortMapper,
    private readonly prefersOwn: boolean,
    schemas: Schemas,
  ) {
    schemas.beforeRetiring(() => this.table.fill(0));
    this.controls = mapper.mapping.ports.length - 1;
    this.table = mapper.arena.newList(((this.controls + 1) * CONTROL_BYTES) / 4);
    this.chosen = new Int32Array(this.controls);
  }

  choose(set: Int32Array, base: number, chosen: Int32Array): number {
    let count = 0;
    for (let port = 1; port <= this.controls; port++)
      if (this.truthOf(this.controlOf(set[base], set[base + port], port), port)) chosen[count++] = port - 1;
    return count;
  }

  readonly chooseAll: RouteAll = (sets, results, drop) => {
    const { count, messages, width } = sets;
    const { arena } = this.mapper;
    const { kernel } = arena;
    const unrouted = (this.unrouted ??= arena.newList(sets.capacity));
    results.makeRoom(count * width);
    for (let set = 0; set < count;) {
      const at = results.count * 4;
      set += kernel.routeByControls(
        messages.byteOffset + set * width * 4,
        count - set,
        width,
        this.table.byteOffset,
        this.prefersOwn,
        results.messages.byteOffset + at,
        results.outputs.byteOffset + at,
        unrouted.byteOffset,
      );
      results.takeAdded(kernel.routedCount());
      drop(unrouted, kernel.unroutedCount());
      if (set < count) this.noteCells(messages, set * width);
      for (const end = Math.min(count, set + SETS_BY_HAND); set < end; set++) {
        const data = (unrouted[0] = messages[set * width]);
        const chosen = this.choose(messages, set * width, this.chosen);
        for (let index = 0; index < chosen; index++) results.add(this.chosen[index], data);
        if (chosen === 0) drop(unrouted, 1);
      }
    }
  };

  private noteCells(set: Int32Array, base: number): void {
    const first = this.mapper.of(set[base + 1]);
    const firstCell = (first.byPort[1] as CompiledBinding).controlCell;
    let areAdjacent = this.controls >= CONTROLS_IN_VECTOR;
    for (let port = 1; port <= this.controls; port++) {
      const { byPort, schemaId } = this.mapper.of(set[base + port]);
      const { controlCell } = byPort[port] as CompiledBinding;
      this.note(port, schemaId, controlCell);
      areAdjacent &&= schemaId === first.schemaId && controlCell === firstCell + port - 1;
    }
    this.note(ALL_CONTROLS, areAdjacent ? first.schemaId : NO_SCHEMA, firstCell);
  }

  private note(port: number, schemaId: number, cell: number): void {
    this.table[(port * CONTROL_BYTES + CONTROL_SCHEMA) / 4] = schemaId;
    this.table[(port * CONTROL_BYTES + CONTROL_CELL) / 4] = cell;
  }

  private controlOf(data: number, matched: number, port: number): number {
    const isOwn = this.prefersOwn && this.mapper.of(data).byPort[port] && this.truthOf(data, port) !== Truth.EMPTY;
    return isOwn ? data : matched;
  }

  private truthOf(row: number, port: number): number {
    const { byPort, codec } = this.mapper.of(row);
    return this.mapper.truthOf(row, byPort[port] as CompiledBinding, codec);
  }
}
