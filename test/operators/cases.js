// Streams, and options that are valid together, for holding the operators to the model.
import fc from "fast-check";

const maybe = (arbitrary, odds = 2) => fc.oneof({ arbitrary: fc.constant(undefined), weight: odds }, arbitrary);
const between = (min, max) => fc.integer({ min, max });
const listOf = (length, arbitrary) => fc.array(arbitrary, { minLength: length, maxLength: length });
const commonOrEach = (ports, arbitrary) => maybe(fc.oneof(arbitrary, listOf(ports, maybe(arbitrary, 1))), 1);
const defined = (options) => Object.fromEntries(Object.entries(options).filter(([, value]) => value !== undefined));

export const SETTINGS = { seed: Number(process.env.SEED ?? 20), numRuns: Number(process.env.RUNS ?? 600) };

/** Times mostly rise, but repeat and fall now and then. A message's value tells it from the others of its port. */
export function streamOf(maxLength = 30) {
  const steps = fc.constantFrom([1, 1, 2], [1, 1, 1, 0, 2, 3, -1, -2, 9], [0, 0, 1, 4], [2, 3, 5, 7]);
  const moves = steps.chain((some) =>
    fc.array(fc.tuple(fc.constantFrom(...some), fc.constantFrom("a", "b", "c")), { maxLength, size: "max" }),
  );
  return fc
    .tuple(between(-6, 6), moves)
    .map(([time, all]) => all.map(([step, key], value) => ({ time: (time += step), key, value })));
}

export function orderOptions(ports) {
  return {
    duplicates: commonOrEach(ports, fc.constantFrom("first", "last", "keep")),
    lateness: commonOrEach(ports, between(0, 4)),
    by: maybe(fc.constant("key")),
    since: maybe(between(-3, 9), 4),
    until: maybe(between(10, 30), 4),
  };
}

function optionsOf(ports, rules, own) {
  const rule = fc.record({ match: maybe(fc.constantFrom(...rules), 0), tolerance: maybe(between(0, 8), 1) });
  const shift = maybe(listOf(ports, between(-4, 4)));
  const each = fc.oneof(listOf(ports, rule), fc.constant(new Array(ports).fill({})));
  return fc.record({ ...orderOptions(ports), ...own, shift, each }).map(({ each, ...options }) => {
    const matchesLead = options.every || options.how === "outer";
    const isPaired = options.oneToOne && ports === 2 && !matchesLead;
    const by = matchesLead ? undefined : options.by;
    const settled = each.map(({ match, tolerance }, port) => {
      if (port === 0 && !matchesLead) return {};
      if (isPaired) return { match: /ward/.test(match) ? match : undefined, tolerance: tolerance ?? 20 };
      if (match === "exact") return { match };
      return { match, tolerance: tolerance ?? (by && match && match !== "backward" ? 3 : undefined) };
    });
    return defined({
      ...options,
      by,
      how: options.every && options.how === "left" ? undefined : options.how,
      oneToOne: isPaired || undefined,
      match: settled.map(({ match }) => match),
      tolerance: settled.map(({ tolerance }) => tolerance),
    });
  });
}

export const joinCases = fc.constantFrom(2, 2, 3, 4).chain((ports) =>
  fc.record({
    streams: listOf(ports, streamOf()),
    options: optionsOf(ports, ["exact", "backward", "forward", "nearest", "linear"], {
      how: maybe(fc.constantFrom("inner", "left", "outer"), 0),
      every: maybe(between(1, 5), 3),
      oneToOne: fc.boolean(),
    }),
  }),
);

const controlStream = fc
  .tuple(streamOf(), fc.nat())
  .map(([stream, bits]) => stream.map((message, index) => ({ ...message, value: ((bits >> index) & 1) === 0 })));

export const demuxCases = between(1, 3).chain((controls) =>
  fc.record({
    streams: fc.tuple(streamOf(), ...new Array(controls).fill(controlStream)),
    options: optionsOf(controls + 1, ["exact", "backward", "forward", "nearest"], { otherwise: fc.boolean() }),
  }),
);

/** Each turn feeds some messages to a port, and may then execute, or go on from serialized state. */
export const schedules = fc.array(
  fc.record({
    port: fc.nat(11),
    count: fc.constantFrom(1, 1, 1, 2, 5, 20),
    then: fc.constantFrom("nothing", "execute", "execute", "restore", "execute and restore"),
  }),
  { maxLength: 40, size: "max" },
);

/** A long stream with the same faults, and with keys that come and go. */
export function longStream(length, seed) {
  let time = 0;
  const random = (below) => (seed = (seed * 48271) % 2147483647) % below;
  return Array.from({ length }, (_, value) => {
    time += [1, 1, 1, 1, 2, 2, 3, 0, -1][random(9)];
    return { time, value, key: `k${(time >> 3) + random(2)}` };
  });
}
