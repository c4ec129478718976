import { deepStrictEqual } from "node:assert";
import { expect } from "chai";
import fc from "fast-check";
import { Demultiplexer, Join } from "../../dist/index.js";
import { modelDemux, modelJoin, rounded, valueAt } from "../support/model.js";
import { demuxCases, joinCases, longStream, schedules, SETTINGS } from "./cases.js";

/** Feeds the streams as the schedule says, then the rest, and gives all results and the final accounts. */
function drive(make, streams, schedule) {
  let operator = make();
  const rest = streams.map((stream) => [...stream]);
  const results = [];
  const feed = (port, count) => {
    const name = port > 0 && operator instanceof Demultiplexer ? `c${port}` : `i${port + 1}`;
    for (const message of rest[port].splice(0, count)) operator.receive({ port: name, ...message });
  };
  for (const { port, count, then } of schedule) {
    feed(port % streams.length, count);
    if (then.includes("execute")) results.push(operator.takeTagged());
    if (!then.includes("restore")) continue;
    operator = make().restore(JSON.parse(JSON.stringify(operator.serialize())));
    for (const { read, used, pending, dropped } of Object.values(operator.stats().ports))
      expect(Object.values(dropped).reduce((sum, some) => sum + some, used + pending)).to.equal(read);
  }
  streams.forEach((_, port) => feed(port, Infinity));
  results.push(operator.takeTagged(true));
  return {
    results: results.flat().map(({ port, time, value }) => `${port} ${time} ${rounded(value)}`),
    accounts: Object.values(operator.stats().ports),
  };
}

function checkJoin({ streams, options }, schedule) {
  const { sets, accounts } = modelJoin(streams, options);
  const results = sets.flatMap(({ time, picks }) =>
    picks.flatMap((picked, port) => (picked.length > 0 ? `o${port + 1} ${time} ${valueAt(time, picked)}` : [])),
  );
  const make = () => new Join("join", new Array(streams.length).fill("number"), options);
  deepStrictEqual(drive(make, streams, schedule), { results, accounts });
}

function checkDemux({ streams, options }, schedule) {
  const { deliveries, accounts } = modelDemux(streams, options);
  const results = deliveries.map(({ output, message }) => `o${output + 1} ${message.time} ${message.value}`);
  const make = () => new Demultiplexer("demux", streams.length - 1, "number", options);
  deepStrictEqual(drive(make, streams, schedule), { results, accounts });
}

describe("the operators against the model", () => {
  it("joins alike under any options, interleaving, batches and restores", () => {
    fc.assert(fc.property(joinCases, schedules, checkJoin), SETTINGS);
  });

  it("demultiplexes alike under any options, interleaving, batches and restores", () => {
    fc.assert(fc.property(demuxCases, schedules, checkDemux), SETTINGS);
  });

  const turns = Array.from({ length: 12 }, (_, port) => ({ port, count: 900 + port * 50, then: "execute" }));
  for (const options of [
    {},
    { match: "backward", how: "left", since: 500, until: 7000 },
    { match: "linear", tolerance: 9, by: "key", duplicates: "last", lateness: 1 },
    { oneToOne: true, tolerance: 12, by: "key" },
    { oneToOne: true, tolerance: 12, how: "left" },
    { how: "outer", match: "nearest", sort: true },
    { every: 1, match: "forward", tolerance: 1 },
  ]) {
    it(`joins long streams alike with ${JSON.stringify(options)}`, () => {
      checkJoin({ streams: [longStream(7500, 1), longStream(7500, 2)], options }, turns);
    });
  }
});
