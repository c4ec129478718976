// The table of aggregates, from which the checks, the suggestions and the manuals all come.
import { UsageError } from "../../../core/errors.js";
import type { Expression } from "../../../core/expressions/parse.js";
import { Scalar } from "../../../core/expressions/scalar.js";
import {
  OF_COUNT,
  OF_DURATION,
  OF_FIRST,
  OF_LAST,
  OF_MAX,
  OF_MEAN,
  OF_MIN,
  OF_RMS,
  OF_STD,
  OF_SUM,
} from "../layout.js";
import { Change, Integral } from "./carrying.js";
import type { Accumulator, AggregateDefinition } from "./definition.js";
import { Extreme, First, Last } from "./picks.js";
import { Quantile, Share } from "./quantile.js";
import { Count, Deviation, RootMeanSquare, Total } from "./sums.js";

const OF_NUMBERS = { parameters: ["x"], reads: "number", takesAll: true } as const;
const PICKING = { parameters: ["x"], takesAll: true, passesOn: true } as const;
const CARRYING = { parameters: ["x"], reads: "number", carries: true } as const;
const HALF = new Share("0.5");
const shares = new WeakMap<Expression, Share>();

export const AGGREGATES: Readonly<Record<string, AggregateDefinition>> = {
  count: {
    parameters: ["x?"],
    help: "the rows, or the values of x",
    reads: "value",
    inKernel: OF_COUNT,
    make: ({ span }, operands) => (operands.length > 0 ? new Count() : ofSpan(() => Scalar.ofNumber(span.rows))),
  },
  min: {
    ...PICKING,
    inKernel: OF_MIN,
    help: "the least number or date, as it came",
    reads: "ordered",
    make: () => new Extreme(-1),
  },
  max: {
    ...PICKING,
    inKernel: OF_MAX,
    help: "the greatest number or date, as it came",
    reads: "ordered",
    make: () => new Extreme(1),
  },
  first: {
    ...PICKING,
    inKernel: OF_FIRST,
    help: "the first value, as it came",
    reads: "value",
    make: () => new First(),
  },
  last: { ...PICKING, inKernel: OF_LAST, help: "the last value, as it came", reads: "value", make: () => new Last() },
  sum: {
    ...OF_NUMBERS,
    inKernel: OF_SUM,
    help: "the sum, which for a field is an exact decimal",
    make: () => new Total(false),
  },
  mean: { ...OF_NUMBERS, inKernel: OF_MEAN, help: "that sum over the count", make: () => new Total(true) },
  std: {
    ...OF_NUMBERS,
    inKernel: OF_STD,
    help: "the standard deviation of a sample, with n - 1",
    make: () => new Deviation(),
  },
  rms: { ...OF_NUMBERS, inKernel: OF_RMS, help: "the root of the mean square", make: () => new RootMeanSquare() },
  median: { ...OF_NUMBERS, help: "the quantile at 0.5", make: ({ usage }) => new Quantile(HALF, usage) },
  quantile: {
    parameters: ["x", "q"],
    help: "the value a share q of the way up, linear between ranks",
    reads: "number",
    check: ([, q]) => void shareOf(q),
    make: ({ usage }, [, q]) => new Quantile(shareOf(q), usage),
  },
  change: {
    ...CARRYING,
    help: "for meters: the latest x at the window's end, less that at its start",
    includesEnd: true,
    make: (context) => new Change(context),
  },
  integral: {
    ...CARRYING,
    integrates: true,
    help: "each value times how long it holds in the window",
    make: (context) => new Integral(context),
  },
  duration: {
    parameters: [],
    help: "from the start to the end, or to the last row where there is no end",
    inKernel: OF_DURATION,
    reads: "value",
    make: ({ scale, span }) =>
      ofSpan(() => scale.lengthOf((span.end.finite ? span.end : span.last).ticks - span.start.ticks)),
  },
};

/** One that needs no values. */
function ofSpan(result: () => Scalar): Accumulator {
  return { result, add: () => undefined, save: () => null, load: () => undefined };
}

function shareOf(node: Expression): Share {
  if (node.kind === "number" && Number(node.text) <= 1)
    return shares.get(node) ?? (shares.set(node, new Share(node.text)).get(node) as Share);
  throw new UsageError(
    "the last argument of quantile() must be a number from 0 to 1",
    "For the 95th percentile, give 0.95.",
  );
}
