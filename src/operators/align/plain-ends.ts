// The quick way to an interval's end, where that is one cell and a whole time of the start's kind. `readEnd` is the twin.
import type { Arena } from "../../core/rows/arena.js";
import { KIND_MASK, LOCAL_DATE, NUMBER, ROW_BOUNDS, ZONED_DATE } from "../../core/rows/layout.js";
import { Instant } from "../../core/time/instant.js";
import { orderCodeOf, type TimeSettings } from "../../formats/time/text.js";
import type { OperatorContext } from "../definition.js";

const KINDS = { number: NUMBER, local: LOCAL_DATE, zoned: ZONED_DATE };
const QUOTE = 0x22;
const MOST_FACTOR = 10n ** 9n;

export class PlainEnds {
  /** Where the kernel puts a time. */
  private readonly header: number;

  private constructor(
    private readonly arena: Arena,
    private readonly kind: number,
    private readonly order: number,
    private readonly factor: number,
    private readonly shift: Instant,
  ) {
    this.header = arena.allocate(ROW_BOUNDS).start;
  }

  /** Nothing if the port's times need more than a factor and a shift. */
  static of(context: OperatorContext, port: number, { dateOrder, timePattern }: TimeSettings): PlainEnds | undefined {
    const { clock, drifts, plan, ports, shifts, store } = context;
    const { input } = ports[port];
    const source = clock.sources[input];
    const { first, zone } = source;
    if (!first || first.lacks || (zone && first.kind === "local")) return undefined;
    const factor = clock.factorOf(source);
    if (timePattern !== undefined || drifts[input] || plan.inputs[input].wrap || factor > MOST_FACTOR) return undefined;
    return new PlainEnds(
      store.arena,
      KINDS[first.kind],
      orderCodeOf(dateOrder),
      Number(factor),
      Instant.of(shifts[port]),
    );
  }

  /** On the common clock. It may lie before the start. */
  read(row: number, cell: number): Instant | undefined {
    const { arena, header, kind } = this;
    const start = arena.cellStart(row, cell);
    const end = arena.cellEnd(row, cell);
    if (start === end || (arena.statusOf(row) & KIND_MASK) !== kind) return undefined;
    const quotes = Number(arena.bytes[start] === QUOTE);
    arena.kernel.useTimeSettings(0, this.order);
    if (arena.kernel.readTime(header, start + quotes, end - quotes) !== kind) return undefined;
    return new Instant()
      .load(arena.times, header / 8)
      .scale(this.factor)
      .add(this.shift);
  }
}
