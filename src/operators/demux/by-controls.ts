import { ROW_BOUNDS, ROW_SCHEMA } from "../../core/rows/layout.js";
import { Truth } from "../../core/rows/values.js";
import type { CompiledBinding, PortMapper } from "../../inputs/ports/mapper.js";
import type { Chooser } from "./chooser.js";
import type { RouteAll } from "./routing.js";

const UNSURE = 2;
/** A control has been checked by now, so its first byte tells its value, unless it is `on`, `off` or an array. */
const TRUTH_BY_FIRST_BYTE = Uint8Array.from({ length: 256 }, (_, byte) => {
  const first = String.fromCharCode(byte);
  return "1tTyY".includes(first) ? 1 : "0fFnN".includes(first) ? 0 : UNSURE;
});

/** A row goes to each output whose control is true. */
export class ByControls implements Chooser {
  private readonly controls: number;

  /** `prefersOwn` says that a data row may hold controls, which then come before any others for its time. */
  constructor(
    private readonly mapper: PortMapper,
    private readonly prefersOwn: boolean,
  ) {
    this.controls = mapper.mapping.ports.length - 1;
  }

  choose(set: Int32Array, base: number, chosen: Int32Array): number {
    let count = 0;
    for (let port = 1; port <= this.controls; port++)
      if (this.truthOf(this.controlOf(set[base], set[base + port], port), port)) chosen[count++] = port - 1;
    return count;
  }

  readonly chooseAll: RouteAll = ({ count, messages, width }, results, unrouted) => {
    results.makeRoom(count * width);
    const { messages: routed, origins, outputs } = results;
    const { bytes, words } = this.mapper.arena;
    // For each port, the last schema that it had, and where its control is in that schema.
    const schemaIds = new Int32Array(width);
    const bounds = new Int32Array(width);
    let at = results.count;
    for (let base = 0; base < count * width; base += width) {
      const data = messages[base];
      const before = at;
      for (let port = 1; port < width; port++) {
        const matched = messages[base + port];
        const row = matched === data ? data : this.controlOf(data, matched, port);
        if (words[row * 2 + ROW_SCHEMA / 4] !== schemaIds[port]) {
          schemaIds[port] = this.mapper.arena.schemaIdOf(row);
          bounds[port] = ROW_BOUNDS / 4 + (this.mapper.of(row).byPort[port] as CompiledBinding).controlCell;
        }
        const truth = TRUTH_BY_FIRST_BYTE[bytes[row * 8 + words[row * 2 + bounds[port]]]];
        // Storing always, and moving on only if true, saves a branch that the processor could only guess.
        outputs[at] = port - 1;
        routed[at] = origins[at] = data;
        at += truth === UNSURE ? this.truthOf(row, port) : truth;
      }
      if (at === before) unrouted(data);
    }
    results.count = at;
  };

  private controlOf(data: number, matched: number, port: number): number {
    const isOwn = this.prefersOwn && this.mapper.of(data).byPort[port] && this.truthOf(data, port) !== Truth.EMPTY;
    return isOwn ? data : matched;
  }

  private truthOf(row: number, port: number): number {
    const { byPort, codec } = this.mapper.of(row);
    return this.mapper.truthOf(row, byPort[port] as CompiledBinding, codec);
  }
}
