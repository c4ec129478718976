// The way of one output's messages into one stream.
import { PortType } from "../core/messages/port-type.js";
import type { Block } from "../core/rows/memory.js";
import type { Schema } from "../core/rows/schema.js";
import { type RecordPart, STAMP } from "../formats/sink.js";
import { cellsOf } from "../inputs/ports/columns.js";
import type { Projection } from "../inputs/ports/mapping.js";
import { valueFieldsOf } from "../inputs/ports/projection.js";
import type { Plan } from "../plan/plan.js";
import type { OutputPort } from "./description.js";
import { type Content, type LayoutPort, SOURCE_STAMP } from "./layouts/layout.js";
import { type StampContext, Stamping } from "./stamps.js";
import type { Stream } from "./stream.js";

export interface Route {
  stream: Stream;
  port: OutputPort;
  stamping: Stamping;
  /** What the sink has prepared for each schema, and for the last that came. */
  parts: Parts;
  schemaId: number;
  part: number;
  /** The same output in another stream, or the rest of the same record. */
  next: Route | undefined;
}

export interface RouteSpec {
  stream: Stream;
  port: OutputPort;
  layoutPort: LayoutPort;
  stamping: Stamping;
  /** Whether the output is the first of its record, and the last. */
  begins: boolean;
  ends: boolean;
}

export const NO_SCHEMA = -1;

/** What a sink has prepared for a route, by schema. Of many routes, each may see only a few of many schemas. */
class Parts {
  private readonly blocks = new Map<number, Block>();

  constructor(
    private readonly context: StampContext,
    private readonly spec: RouteSpec,
    private readonly half: number,
  ) {}

  get(id: number): Block {
    let block = this.blocks.get(id);
    if (!block) this.blocks.set(id, (block = this.prepare(id)));
    return block;
  }

  clear(): void {
    if (this.blocks.size === 0) return;
    for (const block of this.blocks.values()) this.context.store.arena.free(block);
    this.blocks.clear();
  }

  private prepare(id: number): Block {
    const { context, half, spec } = this;
    const part = partOf(context.plan, spec, id === 0 ? undefined : context.store.schemas.get(id));
    return spec.stream.sink.prepare(spec.layoutPort.hasSourceTime && part.schema ? halvesOf(part)[half] : part);
  }
}

/** A job has one stamp, so a record that also has a source time takes two routes. `next` follows them. */
export function routesOf(context: StampContext, spec: RouteSpec, next: Route | undefined): Route {
  const { layoutPort, port, stream } = spec;
  const routeFor = (half: number, stamping: Stamping, rest: Route | undefined): Route => {
    const parts = new Parts(context, spec, half);
    return { stream, port, stamping, parts, schemaId: NO_SCHEMA, part: 0, next: rest };
  };
  return routeFor(0, spec.stamping, layoutPort.hasSourceTime ? routeFor(1, Stamping.SOURCE, next) : next);
}

/** Of a route and those that follow it, before schemas are retired. */
export function forgetSchemas(first: Route | undefined): void {
  for (let route = first; route; route = route.next) {
    route.schemaId = NO_SCHEMA;
    route.parts.clear();
  }
}

function partOf(
  plan: Plan,
  { begins, ends, layoutPort, port, stream }: RouteSpec,
  schema: Schema | undefined,
): RecordPart {
  const { layout, sink } = stream;
  const content = schema && contentOf(port.projectionOf(schema), schema);
  const values = new Set(
    content && port.type !== PortType.ANY ? cellsOf(valueFieldsOf(plan, content.schema, content)) : [],
  );
  const isWritten = content !== undefined || layout.isWide;
  return {
    begins: begins && isWritten,
    ends: ends && isWritten,
    schema,
    cells: isWritten && sink.isFlat ? layout.cells(layoutPort, content) : [],
    members: isWritten && !sink.isFlat ? layout.members(layoutPort, content) : [],
    typeOf: (cell) => (values.has(cell) ? port.type : PortType.ANY),
  };
}

function contentOf({ fields, timeCells }: Projection, schema: Schema): Content {
  return { fields, timeCells, schema };
}

function halvesOf(part: RecordPart): RecordPart[] {
  const { cells, members } = part;
  const at = cells.indexOf(SOURCE_STAMP);
  return [
    { ...part, ends: false, cells: cells.slice(0, at), members: members.slice(0, -1) },
    {
      ...part,
      begins: false,
      cells: cells.slice(at).map((slot) => (slot === SOURCE_STAMP ? STAMP : slot)),
      members: members.slice(-1).map((last) => ({ ...last, value: STAMP })),
    },
  ];
}
